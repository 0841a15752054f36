import java.lang.reflect.*;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

/**
 * Prints what the rules for Java know of the JDK that runs it: the names in its common packages, and the supertypes
 * and members of its common classes. Run it with the newest JDK:
 *
 * <pre>java scripts/DescribeJdk.java > src/symbols/languages/java/lookup/jdk.json</pre>
 */
public class DescribeJdk {
  static final String[] PACKAGES = """
      java.io java.lang java.lang.annotation java.lang.reflect java.math java.net java.nio java.nio.charset
      java.nio.file java.sql java.text java.time java.util java.util.concurrent java.util.concurrent.atomic
      java.util.concurrent.locks java.util.function java.util.regex java.util.stream""".split("\\s+");

  /** Every exception and every interface of java.util.function is described too. */
  static final Set<String> CLASSES = Set.of("""
      Object String StringBuilder CharSequence Appendable Boolean Byte Character Short Integer Long Float Double Void
      Number Enum Record Class Thread ThreadLocal Runnable Cloneable Comparable Iterable AutoCloseable Annotation Type
      BigDecimal BigInteger Closeable Flushable Serializable File Path Charset URI URL Reader Writer StringReader
      StringWriter InputStream OutputStream FilterInputStream FilterOutputStream Duration Instant Locale UUID Pattern
      Collection List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet Queue Deque ArrayDeque Map HashMap
      LinkedHashMap TreeMap ConcurrentHashMap AbstractCollection AbstractList AbstractSet AbstractMap Iterator
      ListIterator Comparator Optional Stream Callable Executor Future CompletableFuture AtomicReference
      EventListener EventObject RandomAccess BufferedReader FilterReader FilterWriter InputStreamReader PrintWriter
      OutputStreamWriter PrintStream ByteArrayInputStream ByteArrayOutputStream StringBuffer ClassLoader Properties
      Date Calendar TimeZone Random AbstractQueue AbstractExecutorService ConcurrentMap InvocationHandler Field Method
      Constructor ParameterizedType Matcher TimeUnit ByteBuffer CharBuffer LocalDate LocalDateTime AtomicInteger
      AtomicLong AtomicBoolean Arrays Collections Objects Math System Spliterator EnumSet EnumMap""".split("\\s+"));

  static final Set<Class<?>> described = new TreeSet<>(Comparator.comparing(Class::getName));

  public static void main(String[] arguments) throws Exception {
    List<String> packages = new ArrayList<>();
    for (String name : PACKAGES) {
      List<Class<?>> classes = publicClassesOf(name);
      packages.add(entry(name, quoted(joined(" ", classes.stream().map(Class::getSimpleName)))));
      for (Class<?> type : classes) {
        boolean isException = Throwable.class.isAssignableFrom(type);
        boolean isListed = CLASSES.contains(type.getSimpleName()) && !name.matches("java.(text|sql)");
        if (isException || isListed || name.endsWith("function")) add(type);
      }
    }
    add(Map.Entry.class);
    String classes = joined(",\n", described.stream().map(type -> entry(type.getCanonicalName(), describe(type))));
    System.out.printf("{\n  \"packages\": {\n%s\n  },\n  \"classes\": {\n%s\n  }\n}\n", String.join(",\n", packages), classes);
  }

  static List<Class<?>> publicClassesOf(String name) throws Exception {
    String module = name.equals("java.sql") ? name : "java.base";
    List<Class<?>> classes = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of(URI.create("jrt:/" + module + "/" + name.replace('.', '/'))))) {
      for (String file : files.map(path -> path.getFileName().toString()).sorted().toList()) {
        if (!file.matches("\\w+\\.class")) continue;
        Class<?> type = Class.forName(name + "." + file.replace(".class", ""), false, ClassLoader.getSystemClassLoader());
        if (Modifier.isPublic(type.getModifiers())) classes.add(type);
      }
    }
    return classes;
  }

  static void add(Class<?> type) {
    if (type == null || !described.add(type)) return;
    add(type.getSuperclass());
    for (Class<?> base : type.getInterfaces()) add(base);
  }

  /** The parts are the kind, the type parameters, the bases, the parameters of a lambda, and the members. */
  static String describe(Class<?> type) {
    String kind = type.isInterface() ? "interface" : Modifier.isFinal(type.getModifiers()) ? "final" : "class";
    Stream<Type> bases = Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()));
    Method single = singleMethodOf(type);
    boolean isOwn = single != null && single.getDeclaringClass() == type;
    return quoted(String.join("|",
        kind,
        joined(" ", Stream.of(type.getTypeParameters()).map(TypeVariable::getName)),
        joined(" ", bases.map(DescribeJdk::text)),
        single == null ? "-" : joined(" ", Stream.of(single.getGenericParameterTypes()).map(taken -> isOwn ? text(taken) : "?")),
        joined(" ", membersOf(type).stream())));
  }

  static Method singleMethodOf(Class<?> type) {
    List<Method> required = Stream.of(type.getMethods())
        .filter(method -> Modifier.isAbstract(method.getModifiers()) && !method.getName().equals("equals"))
        .toList();
    return type.isInterface() && required.size() == 1 ? required.get(0) : null;
  }

  /**
   * A field or a class starts with a dot. A method is followed by its result and its callback, if overloads agree.
   * A method, or `new`, ends in `!` if some overload declares an exception.
   */
  static Set<String> membersOf(Class<?> type) {
    Set<String> members = new TreeSet<>();
    for (Field field : type.getDeclaredFields()) if (isOpen(field.getModifiers())) members.add("." + field.getName());
    for (Class<?> inner : type.getDeclaredClasses()) if (isOpen(inner.getModifiers())) members.add("." + inner.getSimpleName());
    if (mayThrow(Stream.of(type.getDeclaredConstructors()))) members.add("new!");
    for (Method method : type.getDeclaredMethods()) {
      if (!isOpen(method.getModifiers()) || method.isSynthetic()) continue;
      List<Method> overloads = Stream.concat(Stream.of(method), Stream.of(type.getMethods()))
          .filter(other -> other.getName().equals(method.getName()) && !other.isSynthetic())
          .toList();
      String result = agreed(overloads.stream().map(other -> other.getDeclaringClass() == type ? text(other.getGenericReturnType()) : "?"));
      String callback = agreed(overloads.stream().map(DescribeJdk::callbackOf));
      String name = method.getName() + (mayThrow(overloads.stream()) ? "!" : "");
      members.add((name + "=" + result + "=" + callback).replaceAll("(=\\?)+$", ""));
    }
    return members;
  }

  static boolean mayThrow(Stream<? extends Executable> overloads) {
    return overloads.anyMatch(overload -> overload.getExceptionTypes().length > 0);
  }

  static String callbackOf(Method method) {
    boolean takesOne = method.getParameterCount() == 1 && singleMethodOf(method.getParameterTypes()[0]) != null;
    return takesOne && method.getParameterTypes()[0].getPackageName().endsWith("function") ? text(method.getGenericParameterTypes()[0]) : "?";
  }

  /** Writes a type as the facts of a Java file do. A class that is described goes by its simple name. */
  static String text(Type type) {
    return switch (type) {
      case Class<?> array when array.isArray() -> text(array.getComponentType()) + "[]";
      case Class<?> plain when plain.isPrimitive() || described.contains(plain) -> plain.getSimpleName();
      case ParameterizedType generic when described.contains((Class<?>) generic.getRawType()) ->
          text(generic.getRawType()) + "<" + joined(",", Stream.of(generic.getActualTypeArguments()).map(DescribeJdk::text)) + ">";
      case TypeVariable<?> variable when variable.getGenericDeclaration() instanceof Class -> "'" + variable.getName();
      case WildcardType wildcard when wildcard.getLowerBounds().length > 0 -> bounded("-", wildcard.getLowerBounds()[0]);
      case WildcardType wildcard when wildcard.getUpperBounds()[0] != Object.class -> bounded("+", wildcard.getUpperBounds()[0]);
      default -> "?";
    };
  }

  static String bounded(String mark, Type bound) {
    return text(bound).equals("?") ? "?" : mark + text(bound);
  }

  static boolean isOpen(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  static String agreed(Stream<String> texts) {
    Set<String> distinct = texts.collect(Collectors.toSet());
    return distinct.size() == 1 ? distinct.iterator().next() : "?";
  }

  static String joined(String separator, Stream<String> texts) {
    return texts.collect(Collectors.joining(separator));
  }

  static String quoted(String text) {
    return '"' + text + '"';
  }

  static String entry(String key, String value) {
    return "    " + quoted(key) + ": " + value;
  }
}
