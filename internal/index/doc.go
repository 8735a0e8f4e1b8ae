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
// The store is one stream: for each page in the site's order, its record as a string and then its
// markdown. Side by side, a record's title and headings cost next to nothing. The store's parts:
//
//	frames       the stream as zstd frames of up to 128 KiB, in short blocks so that a reader can
//	             stop early
//	frame table  per frame: its end in the part u64, its end in the stream u64
//	offsets      per page: its start in the stream u48
//	site         JSON: name, summary, notes, base_url, version, dialect, flat
//
// A page's record is, in this order:
//
//	strings   ID, source, title, description, URL, category, variant
//	group     count v, strings
//	headings  count v; each: level v, text, anchor. The anchor is empty when it is the text in ASCII
//	          lower case with hyphens for spaces.
//	passages  count v; each: length << 2 v, plus 1 if the next heading starts it, plus 2 if its
//	          lead-in and its opener follow as strings
//	links     count v; each: start v from the previous one, target page plus one v
//
// The search half's parts:
//
//	postings       lists of rising numbers, as bits from the lowest. The first number is as wide as
//	               the highest possible one plus one. Four bits k follow if there are more, and then
//	               their gaps in the Exp-Golomb code of order k: 4, 9, 10 has the gaps 4 and 0. In
//	               lists of passages and names, a value in the code of order 0 follows each number,
//	               and three bits after k give the usual value: from there on it is coded as 0, and
//	               the values below it as one more. The unary part of each code is not beside its
//	               digits: those parts run backwards from the list's last bit.
//	terms          sorted, in blocks of 32; each: the bytes shared with the previous term and the
//	               length of the rest as two nibbles (15: the number follows as v), the rest, the
//	               size of its list << 1 | whether it has several entries v, and if so the entries v
//	               and their pages v. A term's list holds passages (see [Mention]). Behind the byte 1
//	               it holds the names of pages (see [Field]); behind 254 a trigram, and behind 255 a
//	               stem, holds the positions of its words among the terms.
//	term table     per block: its offset in terms u32, the offset of its first list u32
//	passage table  per 256 passages: a page u32, then for each: how many pages later it is u8, and
//	               its [Length] u8
//	page table     per page: first passage u32, category u16, length u8, inbound links u8, [Traits] u8
//	keys           sorted rows: the high bits of a hash of a page's ID, source, URL or title, then the
//	               page's number in n bits, as many as the number of pages has. A row is the fewest
//	               bytes that hold 2n + 8 bits. The hash is (h ^ h>>32) * 0x9E3779B97F4A7C15 for the
//	               key's FNV-1a u64 h.
//	IDs            zstd frames: each page's ID and a zero byte
//	totals         JSON: the categories, and counts
//
// Opening maps the file and reads only its two ends and the two JSON parts. A checksum is verified
// when its bytes are first used. Results are copies, and outlive [Index.Close].
package index
