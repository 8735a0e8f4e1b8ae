import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Paths;
import java.util.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.util.CharTokenizer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.search.uhighlight.UnifiedHighlighter;
import org.apache.lucene.store.*;
import org.apache.lucene.util.BytesRef;

/** Lucene's half of library.py: "build INDEX", or "search INDEX DEPTH WEIGHTS ROUNDS". */
public class Lucene {
  static final String[] FIELDS = {"title", "headings", "body"};
  static final int HITS = 10;
  static final long WARM_UP_NANOS = 3_000_000_000L;

  static final Analyzer ANALYZER = new Analyzer() {
    @Override
    protected TokenStreamComponents createComponents(String field) {
      Tokenizer words = CharTokenizer.fromTokenCharPredicate(Character::isLetterOrDigit);
      return new TokenStreamComponents(words, new PorterStemFilter(new LowerCaseFilter(words)));
    }
  };

  public static void main(String[] args) throws IOException {
    Directory directory = new MMapDirectory(Paths.get(args[1]));
    if (args[0].equals("build")) {
      build(directory);
    } else {
      new Lucene(directory, Integer.parseInt(args[2]), args[3]).time(Integer.parseInt(args[4]));
    }
  }

  /** Indexes the documents on standard input: a path and the fields, each after its length. */
  static void build(Directory directory) throws IOException {
    IndexWriterConfig config = new IndexWriterConfig(ANALYZER).setRAMBufferSizeMB(128).setUseCompoundFile(false);
    IndexWriter writer = new IndexWriter(directory, config);
    DataInputStream in = new DataInputStream(new BufferedInputStream(System.in, 1 << 16));
    try {
      while (true) {
        Document document = new Document();
        document.add(new SortedDocValuesField("path", new BytesRef(read(in))));
        for (String field : FIELDS) {
          document.add(new TextField(field, read(in), field.equals("headings") ? Field.Store.NO : Field.Store.YES));
        }
        writer.addDocument(document);
      }
    } catch (EOFException done) {
      writer.forceMerge(1);
      writer.close();
    }
  }

  static String read(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
  }

  final IndexSearcher searcher;
  final UnifiedHighlighter highlighter;
  final int depth;
  final double[] weights;

  Lucene(Directory directory, int depth, String weights) throws IOException {
    this.depth = depth;
    this.weights = Arrays.stream(weights.split(",")).mapToDouble(Double::parseDouble).toArray();
    searcher = new IndexSearcher(DirectoryReader.open(directory));
    searcher.setQueryCache(null);
    highlighter = new UnifiedHighlighter(searcher, ANALYZER);
    highlighter.setMaxLength(10_000_000); // the whole text, as the other engines do
  }

  /** Prints the milliseconds and the hits of each query on standard input, once the JIT has settled. */
  void time(int rounds) throws IOException {
    List<String> queries = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().toList();
    for (long warm = cpuNanos() + WARM_UP_NANOS; cpuNanos() < warm; ) {
      for (String query : queries) search(query);
    }
    PrintStream out = new PrintStream(new BufferedOutputStream(System.out), false, StandardCharsets.UTF_8);
    for (int round = 0; round < rounds; round++) {
      for (String query : queries) {
        long start = System.nanoTime();
        List<String> row = search(query);
        row.add(0, Double.toString((System.nanoTime() - start) / 1e6));
        out.println(String.join("\t", row));
      }
    }
    out.flush();
  }

  static long cpuNanos() {
    return java.lang.management.ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  /** Finds the best pages and makes a snippet of each. */
  List<String> search(String text) throws IOException {
    Query query = parse(text);
    TopScoreDocCollector top = TopScoreDocCollector.create(depth, depth);
    searcher.search(query, top);
    Map<String, ScoreDoc> best = new LinkedHashMap<>();
    for (ScoreDoc hit : top.topDocs().scoreDocs) {
      if (best.size() == HITS) break;
      SortedDocValues paths = searcher.getIndexReader().leaves().get(0).reader().getSortedDocValues("path");
      paths.advanceExact(hit.doc);
      best.putIfAbsent(paths.binaryValue().utf8ToString(), hit);
    }
    highlighter.highlight("body", query, new TopDocs(null, best.values().toArray(new ScoreDoc[0])));
    return new ArrayList<>(best.keySet());
  }

  Query parse(String text) throws IOException {
    BooleanQuery.Builder query = new BooleanQuery.Builder();
    try (TokenStream words = ANALYZER.tokenStream("body", text)) {
      CharTermAttribute word = words.addAttribute(CharTermAttribute.class);
      for (words.reset(); words.incrementToken(); ) {
        for (int i = 0; i < FIELDS.length; i++) {
          if (weights[i] > 0) {
            Query term = new TermQuery(new Term(FIELDS[i], word.toString()));
            query.add(new BoostQuery(term, (float) weights[i]), BooleanClause.Occur.SHOULD);
          }
        }
      }
      words.end();
    }
    return query.build();
  }
}
