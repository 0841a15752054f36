import { describe } from "vitest";
import { GAP, testSemanticConflicts } from "../../support/semantic-conflicts.ts";
import { useService } from "../../support/service.ts";

const service = useService();
const MEMO = "    memo = models.TextField()\n";

describe("Django", () => {
  const main = {
    "shop/__init__.py": "",
    "shop/models.py": `from django.contrib.auth.models import AbstractUser
from django.db import models
from mptt.models import MPTTModel${GAP}class Dated(models.Model):
    day = models.DateField()

    class Meta:
        abstract = True${GAP}class Invoice(Dated):
    id = models.AutoField(primary_key=True)
    buyer_id = models.IntegerField()
    price_currency = models.TextField()
    total: int
${MEMO}${GAP}class Buyer(AbstractUser):
    email = models.EmailField(unique=True)
    phone = models.TextField()${GAP}class Shelf(MPTTModel):
    level = models.IntegerField()${GAP}class Coupon(models.Model):
    code = models.TextField()
    objects = CouponManager()${GAP}def find() -> Invoice: pass
`,
  };
  const models = (edit) => ({ "shop/models.py": edit });
  const uses = (code) => ({
    "shop/views.py": `from django.shortcuts import get_object_or_404\nfrom shop.models import *\ndef f(invoice: Invoice):\n    ${code}\n`,
  });
  const rename = models(["memo =", "note ="]);
  const renameAnd = (more) => models((text) => text.replace("memo =", "note =") + more);
  const [reads, builds] = [uses("print(invoice.memo)"), uses('Invoice(memo="a")')];
  const [READ, KEYWORD] = ["missing_symbol Invoice.memo", "unknown_member Invoice.memo"];

  testSemanticConflicts(service, main, [
    ["a keyword", rename, builds, KEYWORD],
    [
      "not a field that a new one of another package may add",
      models(["price_currency = models.TextField", "price = MoneyField"]),
      uses("print(invoice.price_currency)"),
    ],
    ["an attribute", rename, reads, READ],
    ["a field that is removed", models([MEMO, ""]), uses("invoice.memo.strip()"), READ],
    [
      "a field that keeps its column",
      models([MEMO, '    note = models.TextField(db_column="memo")\n']),
      reads,
      READ,
    ],
    [
      "a field with its migration",
      {
        ...rename,
        "shop/migrations/0002_note.py": 'RenameField(\n    "invoice",\n    "memo",\n    "note",\n)\n',
      },
      reads,
      READ,
    ],
    ["a base's field", models(["day =", "date ="]), uses("Invoice(day=1)"), "unknown_member Dated.day"],
    ["a user's field", models(["phone", "mobile"]), uses("Buyer().phone"), "missing_symbol Buyer.phone"],
    ["a keyword of create", rename, uses('Invoice.objects.create(pk=1, memo="a")'), KEYWORD],
    ["a lookup", rename, uses('Invoice.objects.all().filter(memo__icontains="a")'), KEYWORD],
    ["on what a query gives", rename, uses("print([one.memo for one in Invoice.objects.all()])"), READ],
    ["on what a shortcut gives", rename, uses("print(get_object_or_404(Invoice, pk=1).memo)"), READ],

    ["not another field", rename, uses("Invoice(day=invoice.day, lines=invoice.lines)")],
    ["not an assignment", rename, uses('invoice.memo = "a"\n    print(invoice.memo)')],
    ["not where it is tested", rename, uses('if hasattr(invoice, "memo"): invoice.memo.strip()')],
    [
      "not where it is caught",
      rename,
      uses("try: Invoice.objects.filter(memo=1)\n    except FieldError: pass"),
    ],
    ["not a related model's field", rename, uses('Invoice.objects.filter(day__memo="a")')],
    ["not a property", models([MEMO, "    @property\n    def memo(self): pass\n"]), reads],
    ["not with __getattr__", models([MEMO, "    def __getattr__(self, name): pass\n"]), reads],
    ["not with __init__", models([MEMO, "    def __init__(self, **fields): pass\n"]), builds],
    [
      "not the twin of a foreign key",
      models(["buyer_id = models.IntegerField()", 'buyer = models.ForeignKey("Buyer")']),
      uses("Invoice(buyer_id=invoice.buyer_id)"),
    ],
    [
      "not the key that Django adds",
      models(["    id = models.AutoField(primary_key=True)\n", ""]),
      uses("invoice.id"),
    ],
    ["not a field that users inherit", models(["email =", "mail ="]), uses("Buyer().email")],
    ["not with a base from another package", models(["level", "depth"]), uses("Shelf(level=1).level")],
    ["not through a manager of its own", models(["code", "word"]), uses("Coupon.objects.create(code=1)")],
    ["not a bare annotation", models(["    total: int\n", ""]), uses("invoice.total")],
    [
      "not a relation's name",
      renameAnd('class Slip(Dated):\n    of = models.OneToOneField(Invoice, related_name="memo")\n'),
      reads,
    ],
    [
      "not a relation's class",
      renameAnd("class Memo(Dated):\n    of = models.OneToOneField(Invoice)\n"),
      reads,
    ],
    [
      "not an annotation of a query",
      { ...rename, "shop/lists.py": 'ALL = rows.annotate(memo=F("note"))\n' },
      reads,
    ],
    [
      "not one that moves to a subclass",
      { ...rename, "shop/more.py": `class Long(Invoice):\n${MEMO}` },
      reads,
    ],
    [
      "not a relation that a new result may have",
      models(["-> Invoice", "-> Buyer"]),
      uses("print(find().memo)"),
    ],
  ]);
});

describe("SQLAlchemy", () => {
  const main = {
    "app/__init__.py": "",
    "app/base.py": `from flask_sqlalchemy import SQLAlchemy
from sqlalchemy.orm import DeclarativeBase, declarative_base
class Base(DeclarativeBase): pass
Classic = declarative_base()
Lenient = declarative_base(constructor=take_any)
db = SQLAlchemy()
`,
    "app/models.py": `from sqlalchemy import Column
from sqlalchemy.orm import Mapped
from .base import Base, Classic, Lenient, db${GAP}class User(Base):
    nick: Mapped[str]${GAP}class Team(Classic):
    nick = Column()${GAP}class Club(db.Model):
    nick = db.Column()${GAP}class Guest(Lenient):
    nick = Column()
`,
  };
  const rename = { "app/models.py": ["nick", "handle"] };
  const uses = (code) => ({ "app/new.py": `from app.models import *\n${code}\n` });

  testSemanticConflicts(service, main, [
    ["a keyword", rename, uses('User(nick="a")'), "unknown_member User.nick"],
    ["a column in a query", rename, uses("User.nick.in_([])"), "missing_symbol User.nick"],
    ["with a base that a function makes", rename, uses("Team().nick"), "missing_symbol Team.nick"],
    ["with Flask's base", rename, uses('Club(nick="a")'), "unknown_member Club.nick"],
    [
      "not a column that is reflected",
      { "app/models.py": ["nick: Mapped[str]", '__table_args__ = {"autoload_with": engine}'] },
      uses("User().nick"),
    ],
    ["not with a constructor of its own", rename, uses('Guest(nick="a")')],
    [
      "not a column of a table",
      { "app/models.py": ["nick: Mapped[str]", "__table__ = users"] },
      uses("User().nick"),
    ],
    [
      "not a backref",
      { ...rename, "app/more.py": 'owner = relationship("User", backref="nick")\n' },
      uses("User().nick"),
    ],
    [
      "not one that is set later",
      { ...rename, "app/more.py": 'User.nick = synonym("handle")\n' },
      uses("User().nick"),
    ],
  ]);
});
