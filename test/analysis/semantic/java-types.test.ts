import { GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const sources = {
  Cart: `public class Cart {
  final int id;${GAP}  public Cart(int id) { this.id = id; }${GAP}  public static Cart empty() { return null; }${GAP}  public Cart add(String name, int count) { return this; }${GAP}  public void keep(Store store) {}${GAP}  public java.util.List<String> names() { return null; }${GAP}  public void save() throws java.io.IOException {}${GAP}  public int limit;${GAP}  void run() {
    String note = "";${GAP}    // more
  }${GAP}  // members
}`,
  Store: "public interface Store {\n  int load(String key);\n}",
  Shelf: "public abstract class Shelf<T> implements Store {\n  protected void put(T item) {}\n}",
  Plain: "public class Plain {\n}",
  Size: "public enum Size {\n  SMALL,\n  LARGE\n}",
  Shape:
    "public sealed interface Shape {\n  record Dot(int x, int y) implements Shape {}\n  record Ring(int r) implements Shape {}\n}",
  Audited: 'public @interface Audited {\n  String by() default "";\n}',
};
const pathOf = (name) => `src/main/java/shop/${name}.java`;
const main = Object.fromEntries(
  Object.entries(sources).map(([name, text]) => [pathOf(name), `package shop;\n\n${text}\n`]),
);
const edit = (name, from, to) => ({ [pathOf(name)]: [from, to] });
const cart = (from, to) => edit("Cart", from, to);
const adds = (text) => ({ [pathOf("Use")]: `package shop;\n\n${text}\n` });
const runs = (code, head = "") =>
  adds(`class Use {\n  void f(Cart cart, Size size, Shape shape) ${head}{\n    ${code}\n  }\n}`);

const add = runs('cart.add("a", 1);');
const ADD = "signature_changed Cart.add";
const throwing = cart("int count) {", "int count) throws java.io.IOException {");
const quiet = cart(" throws java.io.IOException", "");
const saves = (rest) => runs(`try { cart.save(); } ${rest}`);
const keeps = runs("java.util.List<Store> stores = null; stores.forEach(cart::keep);");
const required = edit("Store", "key);", "key);\n  void save();");
const memory = adds("class Use implements Store {\n  public int load(String key) { return 0; }\n}");
const override = adds(
  "abstract class Use extends Shelf<String> {\n  @Override protected void put(String item) {}\n}",
);
const aged = cart("this.id = id; }", "this.id = id; age = 0; }\n  final int age;");
const medium = edit("Size", "SMALL,", "SMALL,\n  MEDIUM,");
const square = edit("Shape", "Shape {\n", "Shape {\n  record Box() implements Shape {}\n");
const shapes = (rest = "") =>
  runs(`switch (shape) { case Shape.Dot(int x, int y) -> {} case Shape.Ring r -> {} ${rest}}`);

testSemanticConflicts(useService(), main, [
  [
    "a method made abstract, and a call through super",
    edit("Shelf", "protected void put(T item) {}", "protected abstract void put(T item);"),
    adds(
      "abstract class Use extends Shelf<String> {\n  protected void put(String item) { super.put(item); }\n}",
    ),
    "signature_changed Shelf.put",
  ],
  [
    "the same, and a call through this",
    edit("Shelf", "protected void put(T item) {}", "protected abstract void put(T item);"),
    adds("abstract class Use extends Shelf<String> {\n  void fill() { this.put(null); }\n}"),
  ],
  ["a parameter added", cart("int count", "int count, int price"), add, ADD],
  ["the same, with dots", cart("int count", "int count, int... prices"), add],
  ["the same, as an overload", cart("// members", "public void add(String a, int b, int c) {}"), add],
  ["parameters swapped", cart("String name, int count", "int count, String name"), add, ADD],
  ["a parameter widened", cart("String name, int count", "CharSequence name, long count"), add],
  ["a parameter boxed", cart("int count", "Integer count"), add],
  ["a parameter boxed and widened", cart("int count", "Long count"), add, ADD],
  ["a parameter of a library's type", cart("String name", "org.lib.Name name"), add, ADD],
  [
    "an argument of a library's type",
    cart("Store store", "org.lib.Sink store"),
    runs("cart.keep(new org.lib.Both());"),
  ],
  [
    "a parameter narrowed",
    cart("Store store", "Shelf<?> store"),
    runs("Store s = null; cart.keep(s);"),
    "signature_changed Cart.keep",
  ],
  [
    "an interface dropped",
    edit("Shelf", " implements Store", ""),
    runs("Shelf<String> s = null; cart.keep(s);"),
    "signature_changed Shelf",
  ],
  [
    "an overload that makes null ambiguous",
    cart("// members", "public void keep(Plain plain) {}"),
    runs("cart.keep(null);"),
    "signature_changed Cart.keep",
  ],
  [
    "an overload that is more specific",
    cart("// members", "public void keep(Shelf<?> shelf) {}"),
    runs("cart.keep(null);"),
  ],
  [
    "a constructor",
    cart("Cart(int id)", "Cart(int id, int n)"),
    runs("new Cart(1);"),
    "signature_changed Cart.Cart",
  ],
  [
    "the default constructor lost",
    edit("Plain", "{", "{ Plain(int n) {}"),
    adds("class Use extends Plain {}"),
    "signature_changed Plain.Plain",
  ],
  [
    "a class made abstract",
    edit("Plain", "class", "abstract class"),
    runs("new Plain();"),
    "signature_changed Plain",
  ],
  ["the same, with a body", edit("Plain", "class", "abstract class"), runs("new Plain() {};")],
  [
    "a class made final",
    edit("Plain", "class", "final class"),
    adds("class Use extends Plain {}"),
    "signature_changed Plain",
  ],
  [
    "a type parameter added",
    edit("Shelf", "<T>", "<T, K>"),
    runs("Shelf<String> s;"),
    "signature_changed Shelf",
  ],
  [
    "a static method made an instance's",
    cart("static Cart", "Cart"),
    runs("Cart.empty();"),
    "signature_changed Cart.empty",
  ],
  ["the same, called on an instance", cart("static Cart", "Cart"), runs("cart.empty();")],
  [
    "a field made final",
    cart("int limit;", "final int limit = 1;"),
    runs("cart.limit = 2;"),
    "signature_changed Cart.limit",
  ],
  [
    "a result made void",
    cart("Cart add(String name, int count) { return this; }", "void add(String name, int count) {}"),
    runs('cart.add("a", 1).names();'),
    ADD,
  ],
  [
    "a result's type argument",
    cart("List<String>", "List<Size>"),
    runs("for (String name : cart.names()) {}"),
    "signature_changed Cart.names",
  ],
  [
    "a result that lacks a method",
    cart("List<String>", "Set<String>"),
    runs("cart.names().get(0);"),
    "signature_changed Cart.names",
  ],
  [
    "a result that still serves",
    cart("List<String>", "Set<String>"),
    runs("Iterable<String> all = cart.names();"),
  ],
  ["a local's type", cart('String note = ""', "int note = 0"), cart("// more", "add(note, 1);"), ADD],
  ["a new checked exception", throwing, add, ADD],
  ["the same, declared", throwing, runs('cart.add("a", 1);', "throws Exception ")],
  ["the same, caught", throwing, runs('try { cart.add("a", 1); } catch (java.io.IOException e) {}')],
  [
    "the same, in a lambda of the JDK",
    throwing,
    runs("cart.names().forEach(name -> cart.add(name, 1));", "throws Exception "),
    ADD,
  ],
  ["the same, in a stream", throwing, runs("cart.names().stream().map(name -> cart.add(name, 1));"), ADD],
  [
    "the same, caught in the lambda",
    throwing,
    runs("cart.names().forEach(name -> { try { cart.add(name, 1); } catch (Exception e) {} });"),
  ],
  ["the same, in a Runnable", throwing, runs('Runnable task = () -> cart.add("a", 1);'), ADD],
  [
    "the same, in a Callable",
    throwing,
    runs('java.util.concurrent.Callable<Cart> task = () -> cart.add("a", 1);'),
  ],
  [
    "the same, given to an executor",
    throwing,
    runs('java.util.concurrent.Executors.newCachedThreadPool().submit(() -> cart.add("a", 1));'),
  ],
  [
    "the same, given to a forEach of the repository",
    throwing,
    adds(
      'abstract class Use implements Iterable<String> {\n  interface Step { void take(String a, int b) throws Exception; }\n  void forEach(Step step) {}\n  void f(Cart cart) { forEach((a, b) -> cart.add("a", 1)); }\n}',
    ),
  ],
  ["a new unchecked exception", cart("int count) {", "int count) throws IllegalStateException {"), add],
  [
    "an exception no longer thrown",
    quiet,
    saves("catch (java.io.IOException e) {}"),
    "signature_changed Cart.save",
  ],
  ["the same, caught as any exception", quiet, saves("catch (Exception e) {}")],
  [
    "the same, beside a call that throws it",
    quiet,
    runs("try { cart.save(); new java.io.StringReader(null).read(); } catch (java.io.IOException e) {}"),
  ],
  [
    "a method reference that no longer fits",
    cart("Store store", "Store store, int n"),
    keeps,
    "signature_changed Cart.keep",
  ],
  ["the same, with dots", cart("Store store", "Store store, int... n"), keeps],
  ["an abstract method", required, memory, "missing_member Store.save"],
  ["the same, with a default", edit("Store", "key);", "key);\n  default void save() {}"), memory],
  ["the same, in an abstract class", required, adds("abstract class Use implements Store {}")],
  [
    "the same, through a superclass",
    required,
    runs("new Shelf<String>() { public int load(String key) { return 0; } };"),
    "missing_member Store.save",
  ],
  ["the same, for a lambda", required, runs("cart.keep(key -> 0);"), "missing_member Store"],
  [
    "the same, where a library's superclass may have it",
    required,
    adds("class Use extends org.lib.Base implements Store {\n  public int load(String key) { return 0; }\n}"),
  ],
  [
    "an abstract overload",
    edit("Store", "key);", "key);\n  int load(int key);"),
    memory,
    "missing_member Store.load",
  ],
  ["an interface's result", edit("Store", "int load", "long load"), memory, "signature_changed Store.load"],
  ["an overridden method removed", edit("Shelf", "put", "place"), override, "missing_symbol Shelf.put"],
  [
    "the same, without the annotation",
    edit("Shelf", "put", "place"),
    adds(
      "abstract class Use extends Shelf<String> {\n  void g() {}\n  protected void put(String item) {}\n}",
    ),
  ],
  [
    "an overridden method changed",
    edit("Shelf", "T item", "T item, int n"),
    override,
    "signature_changed Shelf.put",
  ],
  ["a final field", aged, cart("// members", "Cart() { id = 0; }"), "missing_member Cart.age"],
  ["the same, beside a constructor that calls another", aged, cart("// members", "Cart() { this(0); }")],
  [
    "an annotation's element renamed",
    edit("Audited", "by()", "who()"),
    adds('@Audited(by = "a") class Use {}'),
    "unknown_member Audited.by",
  ],
  [
    "an annotation's element required",
    edit("Audited", ' default ""', ""),
    adds("@Audited class Use {}"),
    "missing_member Audited.by",
  ],
  [
    "a constant added",
    medium,
    runs("int n = switch (size) { case SMALL -> 1; case LARGE -> 2; };"),
    "missing_case Size.MEDIUM",
  ],
  ["the same, with a default", medium, runs("int n = switch (size) { case SMALL -> 1; default -> 2; };")],
  ["the same, in a plain statement", medium, runs("switch (size) { case SMALL -> {} case LARGE -> {} }")],
  ["a permitted class added", square, shapes(), "missing_case Shape.Box"],
  ["the same, with a pattern of the interface", square, shapes("case Shape other -> {} ")],
  [
    "a component added, in a pattern",
    edit("Shape", "int y", "int y, int z"),
    shapes(),
    "signature_changed Shape.Dot",
  ],
  ["a component renamed, in a pattern", edit("Shape", "int y", "int z"), shapes()],
  [
    "a component renamed, in a call",
    edit("Shape", "int y", "int z"),
    runs("new Shape.Dot(1, 2).y();"),
    "missing_symbol Shape.Dot.y",
  ],
]);
