import { testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const source = (text: string): string =>
  `package shop;\n\nimport java.util.*;\nimport java.util.function.*;\n\n${text}\n`;

const CART = "src/main/java/shop/Cart.java";
const main = {
  [CART]: source(`class Cart extends Base implements AutoCloseable {
  int count;
  Integer limit;
  boolean open;
  String name;
  String[] slots;
  List<String> lines;
  Map<String, Integer> prices;
  void pick(Rule rule) {}
  public void close() {}
}
class Base {}
interface Rule { boolean test(String line); }`),
};
const cart = (from: string, to: string) => ({ [CART]: [from, to] });
const runs = (code: string) => ({
  "src/main/java/shop/Use.java": source(
    `class Use {\n  void f(Cart cart, Base base, boolean b) {\n    ${code}\n  }\n}`,
  ),
});
const count = (type: string) => cart("int count", `${type} count`);

const COUNT = "signature_changed Cart.count";
const NAME = "signature_changed Cart.name";
const LINES = "signature_changed Cart.lines";
const atomic = count("java.util.concurrent.atomic.AtomicInteger");
const decimal = count("java.math.BigDecimal");
const optional = cart("String name", "Optional<String> name");
const primitive = cart("Integer limit", "int limit");
const orphan = cart(" extends Base", "");

testSemanticConflicts(useService(), main, [
  ["an increment of what is no number", atomic, runs("cart.count++;"), COUNT],
  ["an increment of a final field", cart("int count", "final int count = 0"), runs("--cart.count;"), COUNT],
  ["an order of what is no number", decimal, runs("b = b && cart.count > 1;"), COUNT],
  ["a sum of it", decimal, runs("int n = 0; n += cart.count;"), COUNT],
  ["none of them for a box", count("Integer"), runs("cart.count++; b = cart.count + 1 > 2;")],
  ["not a sum with a string", decimal, runs('String s = cart.name + cart.count + 1; s += "a" + cart.count;')],
  ["arithmetic that is now wider", count("long"), runs("int n = 1 + cart.count * 2;"), COUNT],
  ["not where that is narrowed", count("long"), runs("int n = 1 << cart.count; n *= cart.count;")],
  ["an index that is now a long", count("long"), runs("String s = cart.slots[cart.count];"), COUNT],
  ["not one that is a short", count("short"), runs("String s = cart.slots[cart.count];")],
  ["an element of an array's list", count("long"), runs("int[] all = { cart.count };"), COUNT],
  [
    "an operand of a logical operator",
    cart("boolean open", "int open"),
    runs("b = b || cart.open;"),
    "signature_changed Cart.open",
  ],

  [
    "a primitive compared with null",
    primitive,
    runs("b = cart.limit != null;"),
    "signature_changed Cart.limit",
  ],
  ["not with a number", primitive, runs("b = cart.limit != 0;")],
  [
    "a cast to a class that is now unrelated",
    orphan,
    runs("b = base instanceof Cart;"),
    "signature_changed Cart",
  ],
  ["not from an interface", orphan, runs("Rule rule = null; b = rule instanceof Cart;")],
  [
    "a label of another type",
    cart("String name", "int name"),
    runs('switch (cart.name) { case "a": }'),
    NAME,
  ],
  ["not one that is narrowed", count("byte"), runs("switch (cart.count) { case 1: }")],

  ["a branch of a conditional", optional, runs("String s = b ? cart.name : null;"), NAME],
  [
    "not one that the other widens",
    cart("Integer limit", "short limit"),
    runs("Long n = b ? cart.limit : 1L;"),
  ],

  [
    "an index into what is no array",
    cart("String[] slots", "List<String> slots"),
    runs("Object first = cart.slots[0];"),
    "signature_changed Cart.slots",
  ],
  [
    "a loop over a map",
    cart("List<String>", "Map<String, String>"),
    runs("for (var s : cart.lines) {}"),
    LINES,
  ],
  ["not over an array", cart("List<String>", "String[]"), runs("for (var s : cart.lines) {}")],
  [
    "a resource that cannot be closed",
    cart(" implements AutoCloseable", ""),
    runs("try (Cart own = new Cart()) {}"),
    "signature_changed Cart",
  ],
  [
    "not one that still can",
    cart("AutoCloseable", "java.io.Closeable"),
    runs("try (Cart own = new Cart()) {}"),
  ],

  ["an element that a list refuses", optional, runs("cart.lines.add(0, cart.name);"), NAME],
  [
    "not one that it takes",
    cart("List<String>", "List<CharSequence>"),
    runs("cart.lines.add(0, cart.name);"),
  ],
  ["a value that a map refuses", count("long"), runs('cart.prices.put("a", cart.count);'), COUNT],

  ["a lambda's result", optional, runs("Supplier<String> name = () -> cart.name;"), NAME],
  [
    "another result for a lambda's interface",
    cart("boolean test", "int test"),
    runs("cart.pick(line -> { return true; });"),
    "signature_changed Rule.test",
  ],
  [
    "not a result that is dropped",
    cart("boolean test", "void test"),
    runs("cart.pick(line -> line.isEmpty());"),
  ],
]);
