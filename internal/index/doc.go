// Package index reads and writes llms.idx, the one file that search and get need.
//
// The file has two halves. The store holds the site itself, and every later docgen reads it. The
// search half is derived from the store and has a version of its own: a reader that meets another
// version derives it again, so analysis and ranking are free to change.
//
// Fixed-width integers are little-endian, "v" is an unsigned varint, and a string is its length as
// v followed by its bytes.
//
//	header     "DOCGENIX", store version u32
//	parts      end to end, in the order below
//	checksums  CRC-32C u32 of each 16 KiB of the header and parts
//	directory  the end offset u64 of each part
//	trailer    number of parts u32, search version u32, file size u64, CRC-32C of the checksums u32,
//	           CRC-32C u32 of the header, the directory and the trailer so far
//
// The store's parts:
//
//	text           the markdown of all pages in the site's order, as zstd frames of about 32 KiB
//	text table     per frame: its end in the part u64, its end in the text u64
//	records        zstd frames of about 8 KiB, each a run of page records as strings
//	record table   per frame: its end in the part u64, the pages so far u64
//	site           JSON: name, summary, notes, base URL, version, dialect, flat
//
// A page record is, in this order:
//
//	strings   ID, source, title, description, URL, category, variant
//	group     count v, strings
//	text      offset v in the text, length v
//	headings  count v; each: start v from the previous one, level v, text, anchor. The anchor is
//	          empty when it is the text in ASCII lower case with hyphens for spaces.
//	passages  count v; each: length v, lead-in, opener
//	links     count v; each: start v from the previous one, target page plus one v
//
// The search half's parts:
//
//	postings       lists of (number, value) in rising order. A list is a byte k, then for each entry
//	               the gap in the Exp-Golomb code of order k and the value in that of order 0, low
//	               bit first. Numbers 4, 9, 10 have the gaps 4, 4, 0.
//	terms          sorted, in blocks of 16; each: bytes shared with the previous term u8, the rest as
//	               a string, entries v, pages v, bytes of postings v. A term's list holds passages
//	               (see [Mention]); behind the byte 1, it holds the names of pages (see [Field]);
//	               behind the byte 255, the positions of the words that have it as their stem.
//	term table     per block: its offset in terms u32, the offset of its first list u32
//	trigrams       lists of the terms, by position, that are words containing a trigram
//	trigram table  sorted: the trigram's three bytes as u32, entries u32, the end of its list u32
//	passage table  per passage u32: its page << 8 | its length (see [Length])
//	page table     per page: first passage u32, category u16, length u8, inbound links u8, whether
//	               it is a variant u8
//	keys           sorted: FNV-1a u32 of a page's ID, source, URL or title, page u32
//	totals         JSON: categories, number of words, number of terms
//
// Opening maps the file and reads only its two ends and the two JSON parts. A checksum is verified
// when its bytes are first used. Results are copies, and outlive [Index.Close].
package index
