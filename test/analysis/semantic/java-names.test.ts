import { GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const CART = "core/src/main/java/shop/Cart.java";
const BASE = "core/src/main/java/shop/Holder.java";
const TAX = "core/src/main/java/shop/tax/Tax.java";
const SUITE = "core/src/test/java/shop/CartTest.java";
const main = {
  [CART]: `package shop;

import java.util.List;
import java.io.*;
import shop.tax.Tax;${GAP}public class Cart extends Holder {
  public static final int LIMIT = 5;
  private int size;${GAP}  public int size() { return size; }${GAP}  public enum State { OPEN, PAID }${GAP}  public static class Line { public int price; }${GAP}  public java.util.Map<String, Line> lines() { return null; }${GAP}  public void settle() {}${GAP}  void run() {
    int steps = 0;${GAP}    // more
  }
}
`,
  [BASE]: "package shop;\n\npublic class Holder {\n  protected void clear() {}\n}\n",
  [TAX]: `package shop.tax;\n\n/** The tax on one order, which depends on where it is sent. */\npublic class Tax {\n  public static int rate() { return 0; }\n}\n`,
  "core/src/main/java/shop/tax/Rates.java":
    "package shop.tax;\n\npublic class Rates {\n  public static int LOW;\n}\n",
  [SUITE]: `package shop;\n\nimport junit.framework.TestCase;\nimport org.junit.Rule;\n\npublic class CartTest extends TestCase {\n  private Cart filled() { return null; }${GAP}  protected void setUp() {}${GAP}  // more\n}\n`,
};
const cart = (from, to) => ({ [CART]: [from, to] });
const inRun = (code) => cart("// more", code);
const inSuite = (code) => ({ [SUITE]: ["// more", `void testIt() { ${code} }`] });
const beside = (body, head = "class Use") => ({
  "core/src/test/java/shop/Use.java": `package shop;\n\n${head} {\n  ${body}\n}\n`,
});
const elsewhere = (imports, body = "") => ({
  "web/src/main/java/web/Page.java": `package web;\n\n${imports}\n\nclass Page {\n  ${body}\n}\n`,
});
const noLimit = cart("LIMIT", "MOST");
const noSize = cart("int size()", "int count()");
const noPrice = cart("int price", "int cents");
const noClear = { [BASE]: ["clear", "empty"] };
const noTax = { [TAX]: null, ...cart("import shop.tax.Tax;", "") };
const callSize = beside("int n = new Cart().size();");
const untyped = (method) =>
  elsewhere("import shop.Cart;", `Object o = org.lib.Lib.each(new Cart(), it -> it.${method}());`);
const importTax = elsewhere("import shop.tax.Tax;", "Tax tax;");

const service = useService();

testSemanticConflicts(service, main, [
  ["a constant, from a test", noLimit, beside("int n = Cart.LIMIT;"), "missing_symbol Cart.LIMIT"],
  ["the same, in a comment and a string", noLimit, beside('String s = "Cart.LIMIT"; // Cart.LIMIT')],
  [
    "the same, in a file with a BOM and CRLF",
    noLimit,
    {
      "core/src/main/java/shop/Use.java": "\ufeffpackage shop;\r\nclass Use {\r\n\tint n = Cart.LIMIT;\r\n}",
    },
    "missing_symbol Cart.LIMIT",
  ],
  [
    "the same, by a static import",
    noLimit,
    elsewhere("import static shop.Cart.LIMIT;"),
    "missing_symbol Cart.LIMIT",
  ],
  [
    "the same, by a static import on demand",
    noLimit,
    elsewhere("import static shop.Cart.*;", "int n = LIMIT;"),
    "missing_symbol Cart.LIMIT",
  ],
  [
    "the same, by its full name",
    noLimit,
    elsewhere("", "int n = shop.Cart.LIMIT;"),
    "missing_symbol Cart.LIMIT",
  ],
  ["the same, hidden by a local", noLimit, inRun("int LIMIT = 1; steps = LIMIT;")],
  [
    "the same, in a resource",
    noLimit,
    { "core/src/test/resources/shop/In.java": "package shop; class In { int n = Cart.LIMIT; }" },
  ],
  ["a method that shares a field's name", noSize, callSize, "missing_symbol Cart.size"],
  ["the same name on a list", noSize, beside("int n = new java.util.ArrayList<Cart>().size();")],
  [
    "a method moved to the superclass",
    { ...noSize, [BASE]: ["{}", "{}\n  public int size() { return 0; }"] },
    callSize,
  ],
  [
    "a method reference",
    noSize,
    beside("java.util.function.ToIntFunction<Cart> f = Cart::size;"),
    "missing_symbol Cart.size",
  ],
  [
    "a method made private",
    cart("public int size()", "private int size()"),
    callSize,
    "missing_symbol Cart.size",
  ],
  ["a method kept for its package", cart("public int size()", "int size()"), callSize],
  [
    "the same, from another package",
    cart("public int size()", "int size()"),
    elsewhere("import shop.*;", "int n = new Cart().size();"),
    "missing_symbol Cart.size",
  ],
  [
    "an inherited method",
    noClear,
    beside("void f() { clear(); }", "class Use extends Cart"),
    "missing_symbol Holder.clear",
  ],
  [
    "the same, from an anonymous class",
    noClear,
    inRun("new Runnable() { public void run() { clear(); } };"),
    "missing_symbol Holder.clear",
  ],
  [
    "the same, where the JDK's class has it",
    noClear,
    inRun("new java.util.ArrayList<String>() {{ clear(); }};"),
  ],
  ["a superclass dropped", cart(" extends Holder", ""), inRun("clear();"), "missing_symbol Cart"],
  [
    "a field, through a map",
    noPrice,
    inRun('steps = lines().get("a").price;'),
    "missing_symbol Cart.Line.price",
  ],
  [
    "the same, in a loop",
    noPrice,
    inRun("for (var line : lines().values()) steps += line.price;"),
    "missing_symbol Cart.Line.price",
  ],
  [
    "the same, in a lambda",
    noPrice,
    inRun("lines().forEach((key, line) -> line.price++);"),
    "missing_symbol Cart.Line.price",
  ],
  [
    "a nested class",
    cart("enum State", "enum Stage"),
    elsewhere("import shop.Cart.State;"),
    "missing_symbol Cart.State",
  ],
  [
    "a constant in a case label",
    cart("PAID", "DONE"),
    beside("void f(Cart.State s) { switch (s) { case PAID: break; } }"),
    "missing_symbol Cart.State.PAID",
  ],
  ["a local", cart("int steps", "int turns"), inRun("steps++;"), "missing_symbol steps"],
  [
    "an import dropped",
    cart("import java.util.List;", ""),
    inRun("List<String> all;"),
    "missing_symbol List",
  ],
  [
    "a class of the JDK loses its import, and a library's members gain one",
    cart("import java.util.List;", "import static org.junit.Assert.*;"),
    inRun("List<String> all;"),
    "missing_symbol List",
  ],
  [
    "the same, and a library's package gains one",
    cart("java.util.List;", "org.lib.*;"),
    inRun("List<String> all;"),
  ],
  [
    "the same, and a class's inner classes gain one",
    cart("java.util.List;", "org.lib.Kit.*;"),
    inRun("List<String> all;"),
  ],
  ["an import of very many names", noLimit, elsewhere(`import ${"shop.".repeat(4000)}Cart;`)],
  ["an import widened", cart("java.util.List;", "java.util.*;"), inRun("List<String> all;")],
  [
    "an import on demand narrowed",
    cart("java.io.*", "java.io.File"),
    inRun("Reader in;"),
    "missing_symbol Reader",
  ],
  [
    "a class moved away from its neighbour",
    {
      [TAX]: null,
      "core/src/main/java/shop/Tax.java": main[TAX].replace("shop.tax;", "shop;"),
      ...cart("import shop.tax.Tax;", ""),
    },
    { [TAX]: ["return 0;", "return Rates.LOW;"] },
    "missing_symbol Rates",
  ],
  [
    "a method on a value of unknown type, with a name that the JDK has",
    cart("void run", "void start"),
    untyped("run"),
  ],
  ["a class deleted", noTax, importTax, `missing_module ${TAX}`],
  ["a class moved to another module", { [TAX]: null, [TAX.replace("core", "tax")]: main[TAX] }, importTax],
  ["a class that the build now generates", { [TAX]: null }, importTax],
  [
    "a class of the same package deleted",
    { [BASE]: null, ...cart(" extends Holder", "") },
    beside("Holder holder;"),
    "missing_symbol Holder",
  ],
  [
    "a private helper beside a library's superclass",
    { [SUITE]: ["filled", "full"] },
    inSuite("filled();"),
    "missing_symbol CartTest.filled",
  ],
  [
    "a method that the library's superclass may have",
    { [SUITE]: ["protected void setUp() {}", ""] },
    inSuite("setUp();"),
  ],
  [
    "a library's class no longer imported",
    { [SUITE]: ["import org.junit.Rule;", ""] },
    inSuite("Rule rule;"),
    "missing_symbol Rule",
  ],
  [
    "a library's superclass dropped",
    { [SUITE]: [" extends TestCase", ""] },
    inSuite("assertNull(null);"),
    "missing_symbol CartTest",
  ],
  [
    "a method twice",
    cart("private int size;", "private int size;\n  void pay(int a) {}"),
    cart("void run", "void pay(int b) {}\n  void run"),
    "duplicate_definition Cart.pay",
  ],
  [
    "two overloads",
    cart("private int size;", "private int size;\n  void pay(int a) {}"),
    cart("void run", "void pay(long b) {}\n  void run"),
  ],
  [
    "a field twice",
    cart("private int size;", "private int size;\n  int paid;"),
    cart("void run", "long paid;\n  void run"),
    "duplicate_definition Cart.paid",
  ],
  [
    "a local twice",
    cart("steps = 0;", "steps = 0;\n    int left;"),
    inRun("long left;"),
    "duplicate_definition left",
  ],
  [
    "an import twice",
    cart("package shop;", "package shop;\nimport java.util.Set;"),
    cart("tax.Tax;", "tax.Tax;\nimport java.util.Set;"),
  ],
  [
    "a class twice in a package",
    { [BASE]: (text) => `${text}class Coupon {}\n` },
    { "core/src/main/java/shop/Coupon.java": "package shop;\n\nclass Coupon {}\n" },
    "duplicate_definition Coupon",
  ],
]);

const POT = "src/Pot.java";
const pot = (from, to) => ({ [POT]: [from, to] });
const potTest = (code) => ({ "test/PotTest.java": `class PotTest {\n  int n = ${code};\n}\n` });

testSemanticConflicts(
  service,
  {
    [POT]: `public class Pot {\n  static final int LOW = 1;\n  int level;\n  int getLevel() { return level; }\n  int boil() { return 0; }\n}\n`,
  },
  [
    ["a constant in the default package", pot("LOW", "MIN"), potTest("Pot.LOW"), "missing_symbol Pot.LOW"],
    [
      "a getter that Lombok now writes",
      pot("int level;\n  int getLevel() { return level; }", "@lombok.Getter int level;"),
      potTest("new Pot().getLevel()"),
    ],
    [
      "a method that Lombok does not write",
      { [POT]: (text) => `@lombok.Getter\n${text.replace("boil", "heat")}` },
      potTest("new Pot().boil()"),
      "missing_symbol Pot.boil",
    ],
    ["a method called by reflection", pot("boil", "heat"), potTest('Pot.class.getMethod("boil").hashCode()')],
  ],
);

const dependency = (name) => {
  const [group, artifact] = name.split(":");
  return `    <dependency>\n      <groupId>${group}</groupId>\n      <artifactId>${artifact}</artifactId>\n    </dependency>\n`;
};
const GSON = dependency("com.google.code.gson:gson");
const pom = (replacement) => ({ "pom.xml": [GSON, replacement] });
const importGson = elsewhere("import com.google.gson.Gson;");

testSemanticConflicts(
  service,
  {
    "pom.xml": `<project>\n  <dependencies>\n${GSON}${dependency("junit:junit")}  </dependencies>\n</project>\n`,
  },
  [
    ["a library removed", pom(""), importGson, "dependency_removed com.google.code.gson:gson"],
    ["the same, for one that may bring it", pom(dependency("org.example:kit")), importGson],
  ],
);

// A base's own history is not searched for such calls.
testSemanticConflicts(
  service,
  main,
  [
    [
      "a method on a value of unknown type",
      cart("void settle", "void close"),
      untyped("settle"),
      "missing_symbol Cart.settle",
    ],
  ],
  { inBase: false },
);

testSemanticConflicts(
  service,
  {
    "shop/tax/Tax.java": "package shop.tax;\n\npublic class Tax {\n  public Tax copy() { return this; }\n}\n",
    "shop/Use.java": `package shop;\n\nimport shop.tax.Tax;\nimport static org.junit.Assert.*;${GAP}class Use {\n  // more\n}\n`,
  },
  [
    [
      "a class that names itself loses its import, beside a library's import on demand",
      { "shop/Use.java": ["import shop.tax.Tax;\n", ""] },
      { "shop/Use.java": ["// more", "Tax tax;"] },
      "missing_symbol Tax",
    ],
  ],
);

const IMPORTS_TAX = "import shop.tax.Tax;\n";
const dropsTax = (replacement) => ({
  "shop/tax/Tax.java": null,
  "shop/Use.java": [IMPORTS_TAX, replacement],
});

testSemanticConflicts(
  service,
  {
    "shop/tax/Tax.java": "package shop.tax;\n\npublic class Tax {}\n",
    "shop/Old.java": `package shop;\n\n${IMPORTS_TAX}\nclass Old {}\n`,
    "shop/Use.java": `package shop;\n\n${IMPORTS_TAX}${GAP}class Use {\n  // more\n}\n`,
  },
  [
    [
      "a class that the build may now supply loses its import",
      dropsTax(""),
      { "shop/Use.java": ["// more", "Tax tax;"] },
      "missing_symbol Tax",
    ],
    [
      "the same, where a schema may now put it in the file's package",
      { ...dropsTax(""), "tax.proto": 'option java_package = "shop";\nmessage Tax {}\n' },
      { "shop/Use.java": ["// more", "Tax tax;"] },
    ],
    [
      "the same, for an import on demand",
      dropsTax("import shop.tax.*;\n"),
      { "shop/Use.java": ["// more", "Tax tax;"] },
    ],
  ],
);

const suite = (...edit) => ({ "shop/CartTest.java": edit });
testSemanticConflicts(
  service,
  {
    "shop/CartTest.java": `package shop;

public class CartTest extends org.junit.Assert {
  static void verify(String item) {}
  static void assertSame(CartTest a, CartTest b) {}
  void testOne() { verify("pear"); assertSame("a", "a"); }${GAP}  // more
}
`,
  },
  [
    [
      "a helper that gains a parameter and is still called, in a class whose base is a library's",
      {
        "shop/CartTest.java": (text) => text.replace("item)", "item, int n)").replace('"pear"', '"pear", 1'),
      },
      suite("// more", 'void testTwo() { verify("plum"); }'),
      "signature_changed CartTest.verify",
    ],
    [
      "the same, where another call shows that the library has that name too",
      suite("CartTest b)", "CartTest b, int n)"),
      suite("// more", "void testTwo() { assertSame(this, this); }"),
    ],
  ],
);
