import com.sun.source.util.JavacTask;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Runs javac, short of writing classes, on each work tree that a line of the input names. The arguments are
 * the folders to check within it, unless files follow on the line. Libraries come from CLASSPATH.
 */
class Check {
  private static final List<String> OPTIONS =
      List.of(
          "-proc:none", "-nowarn", "-Xlint:none", "-Xmaxerrs", "100000", "-implicit:none", "-Xprefer:source",
          "-XDshould-stop.ifError=FLOW", "-XDshould-stop.ifNoError=FLOW");
  private static final Pattern PACKAGE = Pattern.compile("^package ([\\w.]+);", Pattern.MULTILINE);

  public static void main(String[] folders) throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      try {
        List<String> fields = List.of(line.split("\t"));
        check(javac, files, Path.of(fields.get(0)), folders, fields.subList(1, fields.size()));
      } catch (RuntimeException error) {
        System.out.println(".:0: [fatal] " + oneLine(error.toString()));
      }
      files.flush();
      System.out.println();
    }
  }

  private static void check(
      JavaCompiler javac, StandardJavaFileManager files, Path root, String[] folders, List<String> focus)
      throws IOException {
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    List<Path> all = sourcesIn(root, folders);
    files.setLocationFromPaths(StandardLocation.SOURCE_PATH, rootsOf(all));
    var sources = files.getJavaFileObjectsFromPaths(focus.isEmpty() ? all : focus.stream().map(root::resolve).toList());
    ((JavacTask) javac.getTask(null, files, found, OPTIONS, null, sources)).parse();
    boolean parses = found.getDiagnostics().stream().noneMatch(Check::isError);
    if (parses) javac.getTask(null, files, found, OPTIONS, null, sources).call();
    for (var error : found.getDiagnostics()) {
      if (!isError(error)) continue;
      Object path = error.getSource() == null ? "." : root.relativize(Path.of(error.getSource().toUri()));
      String kind = parses ? error.getCode().replace("compiler.err.", "") : "fatal";
      String message = oneLine(error.getMessage(Locale.ROOT));
      System.out.println(path + ":" + error.getLineNumber() + ": [" + kind + "] " + message);
    }
  }

  private static List<Path> sourcesIn(Path root, String[] folders) throws IOException {
    List<Path> sources = new ArrayList<>();
    for (String folder : folders) {
      if (!Files.exists(root.resolve(folder))) continue;
      try (Stream<Path> paths = Files.walk(root.resolve(folder).normalize())) {
        paths.filter(Check::isSource).sorted().forEach(sources::add);
      }
    }
    return sources;
  }

  /** Returns the folders at which the sources' packages start. */
  private static Set<Path> rootsOf(List<Path> sources) throws IOException {
    Set<Path> roots = new TreeSet<>();
    for (Path source : sources) {
      if (roots.stream().anyMatch(source::startsWith)) continue;
      Matcher name = PACKAGE.matcher(Files.readString(source, StandardCharsets.ISO_8859_1));
      if (!name.find() || !source.getParent().endsWith(name.group(1).replace('.', '/'))) continue;
      roots.add(source.resolveSibling(name.group(1).replaceAll("\\w+\\.?", "../")).normalize());
    }
    return roots;
  }

  /** All sources are compiled as one unnamed module, so the modules' own descriptions are left out. */
  private static boolean isSource(Path path) {
    return path.toString().endsWith(".java") && !path.endsWith("module-info.java");
  }

  private static boolean isError(Diagnostic<?> diagnostic) {
    return diagnostic.getKind() == Diagnostic.Kind.ERROR;
  }

  private static String oneLine(String text) {
    return text.replaceAll("\\s+", " ");
  }
}
