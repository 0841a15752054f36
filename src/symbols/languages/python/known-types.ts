/** What is known of the types of Python and of a few libraries, whose source the repository does not hold. */
import { wordSet } from "../word-set.ts";

/** Maps each of the full names to the value, from lines that start with the value. */
function table(lines: string): ReadonlyMap<string, string> {
  return new Map(
    lines.split("\n").flatMap((line) => {
      const [value, ...names] = line.trim().split(/\s+/);
      return names.map(
        (name) =>
          [
            name.includes(".") ? name : `${/^[A-Z]/.test(name) ? "typing" : "builtins"}.${name}`,
            value,
          ] as const,
      );
    }),
  );
}

/** The types that the judge knows, by the names that annotations give them. One with a capital is the read-only form of another. */
export const BUILTIN_TYPES = table(`
  str str
  bytes bytes
  int int
  float float
  complex complex
  bool bool
  list list List
  set set Set
  tuple tuple Tuple
  dict dict Dict
  type type Type
  Sequence Sequence
  sequence MutableSequence Deque collections.deque
  iterable Iterable Iterator Generator Collection FrozenSet frozenset
  asyncIterable AsyncIterable AsyncIterator AsyncGenerator
  Mapping Mapping
  mapping MutableMapping DefaultDict OrderedDict collections.defaultdict collections.OrderedDict
  callable Callable
  awaitable Awaitable Coroutine
  context ContextManager contextlib.AbstractContextManager
  asyncContext AsyncContextManager contextlib.AbstractAsyncContextManager
`);

/** The types of what built-in functions return. */
export const BUILTIN_RESULTS = table(`
  str str repr chr json.dumps
  int int len ord
  float float time.time time.monotonic
  bool bool isinstance
  bytes bytes
  list list sorted
  set set
  tuple tuple
  dict dict
`);

const OF_TEXT = `
  capitalize center count endswith expandtabs find index isalnum isalpha isascii isdigit islower isspace istitle isupper
  join ljust lower lstrip maketrans partition removeprefix removesuffix replace rfind rindex rjust rpartition rsplit
  rstrip split splitlines startswith strip swapcase title translate upper zfill`;
const OF_LISTS = "append clear copy count extend index insert pop remove reverse";
const OF_INTEGERS = wordSet(
  "as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag is_integer numerator real to_bytes",
);
/** A value that is declared as a `float` may be an `int`. */
const OF_NUMBERS = new Set([...OF_INTEGERS, "from_number", "fromhex", "hex"]);
const OF_DICTS = wordSet(
  "clear copy fromkeys get items keys move_to_end pop popitem setdefault update values",
);

/** The members of each built-in class. A value that is declared as `bytes` may be a `bytearray`. */
export const MEMBERS_OF: Readonly<Record<string, ReadonlySet<string>>> = {
  str: wordSet(`${OF_TEXT} casefold encode format format_map isdecimal isidentifier isnumeric isprintable`),
  bytes: wordSet(`${OF_TEXT} ${OF_LISTS} decode fromhex hex resize`),
  bool: OF_INTEGERS,
  int: OF_INTEGERS,
  float: OF_NUMBERS,
  complex: OF_NUMBERS,
  list: wordSet(`${OF_LISTS} sort`),
  tuple: wordSet("count index"),
  set: wordSet(`
    add clear copy difference difference_update discard intersection intersection_update isdisjoint issubset issuperset
    pop remove symmetric_difference symmetric_difference_update union update`),
  dict: OF_DICTS,
  record: OF_DICTS,
};

/** The members of the read-only containers. */
export const READ_ONLY_MEMBERS: Readonly<Record<string, ReadonlySet<string>>> = {
  sequence: MEMBERS_OF.tuple,
  mapping: wordSet("get items keys values"),
};

/** The members of strings, numbers and containers. */
export const BUILTIN_MEMBERS = new Set(Object.values(MEMBERS_OF).flatMap((members) => [...members]));

/** Those, and the methods of the standard library's objects that are most often passed around. */
export const COMMON_METHODS = new Set([
  ...BUILTIN_MEMBERS,
  ...wordSet(`
  absolute accept aclose addFilter addHandler add_argument add_argument_group add_done_callback
  add_mutually_exclusive_group add_note add_subparsers appendleft as_posix as_uri asend assert_any_await
  assert_any_call assert_awaited assert_awaited_once assert_awaited_once_with assert_awaited_with
  assert_called assert_called_once assert_called_once_with assert_called_with assert_has_awaits
  assert_has_calls assert_not_awaited assert_not_called astimezone athrow attach_mock backup bind blobopen
  callHandlers can_write_eof cancel cancelled cancelling cast chmod close combine commit communicate
  configure_mock connect connect_ex convert_arg_line_to_args copy_into create_aggregate create_collation
  create_function create_window_function critical ctime cursor cwd date debug deserialize detach digest done
  drain dst dup elements empty enable_load_extension end error exception execute executemany executescript
  exists exit expand expanduser extendleft fatal fetchall fetchmany fetchone fileno filter findCaller
  findall finditer flush format_help format_usage from_uri fromisocalendar fromisoformat fromordinal
  fromtimestamp full full_match fullmatch getChild getChildren getEffectiveLevel getName get_context
  get_coro get_default get_extra_info get_inheritable get_loop get_name get_nowait get_stack getblocking
  getbuffer getconfig getlimit getpeername getsockname getsockopt gettimeout getvalue glob group groupdict
  groups handle hardlink_to hasHandlers hexdigest home info interrupt isDaemon isEnabledFor isSet
  is_absolute is_alive is_block_device is_char_device is_closing is_dir is_fifo is_file is_junction is_mount
  is_relative_to is_reserved is_set is_socket is_symlink isatty isocalendar isoformat isoweekday iterdir
  iterdump joinpath kill lchmod listen load_extension log lstat makeRecord makefile map match mkdir
  mock_add_spec most_common move move_into notify notifyAll notify_all now open owner parse_args
  parse_intermixed_args parse_known_args parse_known_intermixed_args peek poll popleft print_help
  print_stack print_usage put put_nowait qsize read read1 read_bytes read_text readable readinto readinto1
  readline readlines readlink reconfigure recv recv_into recvfrom recvfrom_into recvmsg recvmsg_into
  register relative_to release removeFilter removeHandler remove_done_callback rename reset_mock resolve
  result rglob rmdir rollback rotate run samefile scanner search seek seekable send send_signal sendall
  sendfile sendmsg sendmsg_afalg sendto serialize set setDaemon setLevel setName set_authorizer set_defaults
  set_exception set_inheritable set_name set_progress_handler set_result set_trace_callback setblocking
  setconfig setinputsizes setlimit setoutputsize setsockopt settimeout shutdown span start start_tls stat
  strftime strptime sub submit subn subtract symlink_to task_done tell terminate throw time timestamp
  timetuple timetz tobytes today tolist toordinal toreadonly total total_seconds touch truncate tzname
  uncancel unlink utcfromtimestamp utcnow utcoffset utctimetuple wait wait_closed wait_for walk warn warning
  weekday with_name with_segments with_stem with_suffix with_traceback writable write write_bytes write_eof
  write_text writelines
`),
]);

const BASES = table(`
  builtin str bytes int float list set frozenset tuple dict List Set Tuple Dict collections.OrderedDict
  builtin collections.defaultdict Mapping MutableMapping Sequence MutableSequence MutableSet Iterable Iterator
  builtin Collection Container Hashable Sized Callable AsyncIterable AsyncIterator contextlib.AbstractContextManager
  builtin contextlib.AbstractAsyncContextManager
  Thread threading.Thread
  datetime datetime.datetime datetime.date datetime.time datetime.timedelta datetime.tzinfo
  TestCase unittest.TestCase unittest.IsolatedAsyncioTestCase
  Protocol asyncio.BaseProtocol asyncio.Protocol asyncio.BufferedProtocol asyncio.DatagramProtocol
  Protocol asyncio.SubprocessProtocol
  Enum enum.Enum enum.IntEnum enum.StrEnum enum.Flag enum.IntFlag
  BaseModel pydantic.BaseModel pydantic.v1.BaseModel
  Django django.db.models.Model django.db.models.base.Model django.contrib.gis.db.models.Model
  DjangoUser django.contrib.auth.models.AbstractUser django.contrib.auth.models.PermissionsMixin
  DjangoUser django.contrib.auth.models.AbstractBaseUser django.contrib.auth.base_user.AbstractBaseUser
  SQLAlchemy sqlalchemy.orm.DeclarativeBase sqlalchemy.orm.DeclarativeBaseNoMeta
`);

/** Returns the kind of a base class whose members are known, or which makes a class a model of a database. */
export function knownBaseOf(fullName: string, lastName: string): string | undefined {
  if (lastName === "TypedDict" || lastName === "NamedTuple") return lastName;
  return /^builtins\.\w*(?:Error|Exception|Warning)$/.test(fullName) ? "Exception" : BASES.get(fullName);
}

const MEMBERS_OF_BASES: Readonly<Record<string, RegExp>> = {
  builtin: /^default_factory$/,
  datetime:
    /^(?:(?:year|month|day|hour|minute|(?:micro)?second)s?|min|max|resolution|fold|tz\w+|dst|date|c?time|time(?:tz|tuple|stamp)|(?:utc|iso|from|to|str[fp])\w+|now|combine|astimezone|weekday|replace)$/,
  Protocol:
    /^(?:(?:pipe_)?connection_(?:made|lost)|process_exited|(?:pause|resume)_writing|\w+_received|get_buffer|buffer_updated)$/,
  Thread:
    /^(?:start|run|join|name|ident|native_id|daemon|is_?[aA]live|[gs]etName|(?:is|set)Daemon|_(?:target|args|kwargs|name|ident|native_id|daemonic|started|stop|is_stopped|initialized|stderr|delete|context|\w*handle|\w*(?:bootstrap|tstate|excepthook|fork|set_|reset_)\w*))$/,
  TypedDict: /^_/,
  NamedTuple: /^_(?:asdict|field|make|replace)/,
  Enum: /^(?:name|value|_\w+_)$/,
  Exception:
    /^(?:args|with_traceback|add_note|errno|strerror|filename2?|winerror|name|obj|path|msg|lineno|offset|text|end_\w+|encoding|object|reason|start|end)$/,
  TestCase:
    /^(?:_(?:test|outcome|cleanups|class|format|subtest|asyncio|call|type_eq|base|diff|truncate|get[A-Z])|assert(?:Not|Is|In$|Equal|True|False|Raises|Warns|(?:No)?Logs|Almost|Greater|Less|Regex|Count|MultiLine|(?:Sequence|List|Tuple|Set|Dict)Equal|DictContains|(?:Starts|Ends)With|HasAttr|_$)|fail(?:$|ureException|If|Unless)|(?:async)?(?:[sS]etUp|[tT]earDown)|(?:add|do)\w*(?:Cleanups?|EqualityFunc)$|enter\w*Context$|(?:run|debug|id|skipTest|subTest|maxDiff|longMessage|shortDescription|countTestCases|defaultTestResult|loop_factory)$)/,
  BaseModel:
    /^(?:model_|parse_|schema|_(?:iter|copy|get|calculate))|^(?:dict|json|copy|construct|from_orm|validate|update_forward_refs|Config)$/,
};

const OF_DJANGO_MODELS =
  /^(?:_|(?:get|validate)_)|_(?:ptr|error_message)$|^(?:id|pk|objects|check|a?(?:save|delete|refresh_from_db)|save_base|(?:full_)?clean|clean_fields|from_db|prepare_database_save|serializable_value|[A-Z]\w*)$/;
const OF_DJANGO_USERS =
  /^(?:a?(?:get|has|check)_|set_)|^(?:password|last_login|date_joined|email|email_user|(?:user|first_|last_)name|groups|user_permissions|is_(?:active|anonymous|authenticated|staff|superuser)|natural_key|normalize_username|username_validator)$/;

/** For each base of a database's models, matches the names that a model may have without declaring them. */
export const MODEL_BASES: ReadonlyMap<string, RegExp> = new Map([
  ["Django", OF_DJANGO_MODELS],
  ["DjangoUser", new RegExp(`${OF_DJANGO_MODELS.source}|${OF_DJANGO_USERS.source}`)],
  ["SQLAlchemy", /^_|^(?:metadata|registry|query|query_class)$/],
]);

/** Whether a base that `knownBaseOf` knows, and that is not among `MODEL_BASES`, may have a member. */
export function baseMayHave(base: string, member: string): boolean {
  const isContainer = !/^(?:TestCase|Exception|BaseModel|datetime|Protocol|Thread)$/.test(base);
  return MEMBERS_OF_BASES[base].test(member) || (isContainer && BUILTIN_MEMBERS.has(member));
}
