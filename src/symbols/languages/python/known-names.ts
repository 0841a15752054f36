/** Well-known names of Python's built-ins and packages. */
import { wordSet } from "../word-set.ts";

export const BUILTINS = wordSet(`
  ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError
  BrokenPipeError BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError
  ConnectionRefusedError ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning
  EnvironmentError Exception ExceptionGroup FileExistsError FileNotFoundError FloatingPointError
  FutureWarning GeneratorExit IOError ImportError ImportWarning IndentationError IndexError InterruptedError
  IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError
  NotADirectoryError NotImplemented NotImplementedError OSError OverflowError PendingDeprecationWarning
  PermissionError ProcessLookupError PythonFinalizationError RecursionError ReferenceError ResourceWarning
  RuntimeError RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError
  SystemExit TabError TimeoutError TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError
  UnicodeError UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning WindowsError
  ZeroDivisionError __annotations__ __build_class__ __builtins__ __class__ __debug__ __doc__ __file__
  __import__ __loader__ __module__ __name__ __package__ __path__ __qualname__ __spec__ abs aiter all anext
  any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex copyright credits
  delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr
  hash help hex id input int isinstance issubclass iter len license list locals map max memoryview min next
  object oct open ord pow print property quit range repr reveal_type reversed round set setattr slice sorted
  staticmethod str sum super tuple type vars zip
`);

/** The modules of the standard library that are in common use. */
export const STANDARD_MODULES = wordSet(`
  abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar cmath cmd code codecs
  collections colorsys compileall concurrent configparser contextlib contextvars copy csv ctypes curses
  dataclasses datetime dbm decimal difflib dis doctest email encodings enum errno fcntl filecmp fnmatch
  fractions ftplib functools gc getopt getpass gettext glob graphlib gzip hashlib heapq hmac html http imaplib
  importlib inspect io ipaddress itertools json keyword linecache locale logging lzma mailbox marshal math
  mimetypes mmap multiprocessing netrc numbers operator optparse os pathlib pdb pickle pkgutil platform
  plistlib posixpath pprint profile pty pydoc queue random re readline resource runpy sched secrets select
  selectors shelve shlex shutil signal site smtplib socket socketserver sqlite3 ssl stat statistics string
  struct subprocess sys sysconfig syslog tarfile tempfile textwrap threading time timeit tkinter token
  tokenize tomllib trace traceback tracemalloc types typing unicodedata unittest urllib uuid venv warnings
  wave weakref webbrowser wsgiref xml xmlrpc zipfile zlib zoneinfo
`);

/** Maps a module to its package, for the packages whose module has another name. */
export const PACKAGES_BY_MODULE = new Map(
  Object.entries({
    attr: "attrs",
    bs4: "beautifulsoup4",
    cv2: "opencv_python",
    dateutil: "python_dateutil",
    dotenv: "python_dotenv",
    jwt: "pyjwt",
    OpenSSL: "pyopenssl",
    PIL: "pillow",
    psycopg2: "psycopg2_binary",
    rest_framework: "djangorestframework",
    sklearn: "scikit_learn",
    yaml: "pyyaml",
  }),
);

/** Packages that backport a module of the standard library. Removing one leaves the module importable. */
export const BACKPORTS = wordSet(
  "argparse asyncio configparser contextvars dataclasses ipaddress pathlib statistics typing",
);
