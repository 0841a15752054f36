/** What is known of Go's standard library, whose source is not read. */
import { wordSet } from "../word-set.ts";

const ROOTS = wordSet(`
  archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag fmt go hash
  html image index io iter log maps math mime net os path plugin reflect regexp runtime slices sort strconv strings
  structs sync syscall testing text time unicode unique unsafe weak
`);

export function isStandard(path: string): boolean {
  return ROOTS.has(path.split("/", 1)[0]);
}

/** A call of one of these on a value of unknown type may well be a call into the standard library. */
export const STANDARD_METHODS = wordSet(`
  Accept Add AddDate Addr After Append Args As Before Begin Bool Buffered Bytes Call Cap Cleanup Clear Clone Close Cmp
  Commit Compare CompareAndSwap Context Cookie Copy Deadline Debug Decode Del Delete Dial Do Done Elem Encode Equal Err
  Error Errorf Exec Execute Fail Fatal Fatalf Field File Find Float Flush Format Front Get Go Grow Handle HandleFunc Has
  Header Helper Hijack Index Info Init Insert Int Int64 Interface Is IsDir IsNil IsValid IsZero Key Kind Len Less Load
  Lock Log Logf Lookup MarshalJSON MarshalText Match Method ModTime Mode Name New Next Open Output Parallel Parse Peek
  Ping Pop Pos Prepare Print Printf Println Push Put Query RLock RUnlock Range Read ReadAt ReadByte ReadDir ReadFile
  ReadFrom ReadString Remove Replace Reset Result Rollback RoundTrip Round Run Scan Seconds Seek Serve ServeHTTP Set
  Shutdown Sign Signal Size Skip Slice Split Start Stat Stop Store String Sub Sum Swap Sync Text Time Timeout Token
  Truncate Type Unix Unlock UnmarshalJSON UnmarshalText Unwrap Value Values Wait Warn With Write WriteAt WriteByte
  WriteHeader WriteString WriteTo
`);

export interface StandardType {
  /** The underlying type, in the spelling of `values.ts`. */
  readonly underlying: string;
  /** Every exported field and method, each with its type. It is unset where they are not listed. */
  readonly members?: Readonly<Record<string, string>>;
}

const READER = { Read: "func([]byte)(int,error)" };
const WRITER = { Write: "func([]byte)(int,error)" };
const CLOSER = { Close: "func()(error)" };
const LOCKER = { Lock: "func()()", Unlock: "func()()" };
const MUTEX = { ...LOCKER, TryLock: "func()(bool)" };

const INTERFACES: Record<string, Record<string, string>> = {
  error: { Error: "func()(string)" },
  "context.Context": {
    Deadline: "func()(_,bool)",
    Done: "func()(_)",
    Err: "func()(error)",
    Value: "func(any)(any)",
  },
  "fmt.Stringer": { String: "func()(string)" },
  "io.Closer": CLOSER,
  "io.ReadCloser": { ...READER, ...CLOSER },
  "io.Reader": READER,
  "io.ReadWriteCloser": { ...READER, ...WRITER, ...CLOSER },
  "io.ReadWriter": { ...READER, ...WRITER },
  "io.WriteCloser": { ...WRITER, ...CLOSER },
  "io.Writer": WRITER,
  "io/fs.FS": { Open: "func(string)(_,error)" },
  "net/http.CloseNotifier": { CloseNotify: "func()(_)" },
  "net/http.Flusher": { Flush: "func()()" },
  "net/http.Handler": { ServeHTTP: "func(_,*_)()" },
  "net/http.Hijacker": { Hijack: "func()(_,*_,error)" },
  "net/http.ResponseWriter": { ...WRITER, Header: "func()(_)", WriteHeader: "func(int)()" },
  "net/http.RoundTripper": { RoundTrip: "func(*_)(*_,error)" },
  "sort.Interface": { Len: "func()(int)", Less: "func(int,int)(bool)", Swap: "func(int,int)()" },
  "sync.Locker": LOCKER,
};

const STRUCTS = `
  bufio.Reader bufio.Writer bytes.Buffer bytes.Reader log.Logger log/slog.Logger math/big.Int net/http.Client
  net/http.Cookie net/http.Request net/http.Response net/http.Server net/url.URL os.File reflect.Value regexp.Regexp
  strings.Reader sync.Map sync.Pool testing.B testing.T time.Time
`;

/** Returns the methods of a type of `sync/atomic` that holds the type `held`. */
function atomic(held: string, ...arithmetic: string[]): StandardType {
  const methods = { Load: `func()(${held})`, Store: `func(${held})()`, Swap: `func(${held})(${held})` };
  return { underlying: "struct", members: { ...methods, ...untyped("CompareAndSwap", ...arithmetic) } };
}

function untyped(...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, "_"]));
}

/** The types that code most often embeds, implements or passes, by import path and name. None is an alias. */
export const STANDARD_TYPES: ReadonlyMap<string, StandardType> = new Map<string, StandardType>([
  ...Object.entries(INTERFACES).map(
    ([name, members]) => [name, { underlying: "interface", members }] as const,
  ),
  ...[...wordSet(STRUCTS)].map((name) => [name, { underlying: "struct" }] as const),
  ["iter.Seq", { underlying: "func(func($0)(bool))()" }],
  ["iter.Seq2", { underlying: "func(func($0,$1)(bool))()" }],
  ["net/http.HandlerFunc", { underlying: "func(_,*_)()" }],
  ["net/http.Header", { underlying: "map[string][]string" }],
  ["net/url.Values", { underlying: "map[string][]string" }],
  ["sync.Mutex", { underlying: "struct", members: MUTEX }],
  [
    "sync.RWMutex",
    {
      underlying: "struct",
      members: {
        ...MUTEX,
        RLock: "func()()",
        RUnlock: "func()()",
        TryRLock: "func()(bool)",
        RLocker: "func()(_)",
      },
    },
  ],
  [
    "strings.Builder",
    {
      underlying: "struct",
      members: {
        ...WRITER,
        String: "func()(string)",
        ...untyped(...wordSet("Cap Grow Len Reset WriteByte WriteRune WriteString")),
      },
    },
  ],
  ["sync.Once", { underlying: "struct", members: untyped("Do") }],
  ["sync.WaitGroup", { underlying: "struct", members: untyped("Add", "Done", "Go", "Wait") }],
  ["sync/atomic.Bool", atomic("bool")],
  ["sync/atomic.Pointer", atomic("*$0")],
  ["sync/atomic.Value", atomic("any")],
  ...["Int32", "Int64", "Uint32", "Uint64"].map(
    (name) => [`sync/atomic.${name}`, atomic(name.toLowerCase(), "Add", "And", "Or")] as const,
  ),
  ["time.Duration", { underlying: "int64" }],
]);

/** A function that takes `..._` is known only by its results. */
const VALUES_BY_TYPE = {
  "func(..._)(string)": "fmt.Sprint fmt.Sprintf fmt.Sprintln",
  "func(..._)(error)": "errors.Join fmt.Errorf",
  "func(..._)(int,error)": "fmt.Fprint fmt.Fprintf fmt.Fprintln",
  "func(...string)(string)": "path.Join path/filepath.Join",
  "func(string)(string)": `
    os.Getenv path/filepath.Base path/filepath.Dir strconv.Quote strings.ToLower strings.ToUpper strings.TrimSpace`,
  "func(string,string)(string)": "strings.Trim strings.TrimPrefix strings.TrimSuffix",
  "func(string,string,string)(string)": "strings.ReplaceAll",
  "func(string,int)(string)": "strings.Repeat",
  "func(string,string)(bool)": "strings.Contains strings.EqualFold strings.HasPrefix strings.HasSuffix",
  "func(string)([]string)": "strings.Fields",
  "func(string,string)([]string)": "strings.Split",
  "func([]string,string)(string)": "strings.Join",
  "func([]string)()": "sort.Strings",
  "func([]byte,[]byte)(bool)": "bytes.Equal",
  "func(int)(string)": "strconv.Itoa",
  "func(int64,int)(string)": "strconv.FormatInt",
  "func(string)(int,error)": "strconv.Atoi",
  "func(string)(bool,error)": "strconv.ParseBool",
  "func(string,int,int)(int64,error)": "strconv.ParseInt",
  "func(string)(error)": "errors.New os.Remove os.RemoveAll",
  "func(error,error)(bool)": "errors.Is",
  "func([]byte)(*bytes.Buffer)": "bytes.NewBuffer",
  "func(string)(*bytes.Buffer)": "bytes.NewBufferString",
  "func([]byte)(*bytes.Reader)": "bytes.NewReader",
  "func(string)(*strings.Reader)": "strings.NewReader",
  "func(any)([]byte,error)": "encoding/json.Marshal",
  "func([]byte,any)(error)": "encoding/json.Unmarshal",
  "func(io.Reader)([]byte,error)": "io.ReadAll",
  "func(io.Writer,io.Reader)(int64,error)": "io.Copy",
  "func(string)([]byte,error)": "os.ReadFile",
  "func(string,[]byte,_)(error)": "os.WriteFile",
  "func(string)(*os.File,error)": "os.Create os.Open",
  "func(string,int,_)(*os.File,error)": "os.OpenFile",
  "func(string)(string,error)": "path/filepath.Abs",
  "func(string)(*net/url.URL,error)": "net/url.Parse",
  "func(string,string,io.Reader)(*net/http.Request,error)": "net/http.NewRequest",
  "func(net/http.ResponseWriter,string,int)()": "net/http.Error",
  "func(string,net/http.Handler)(error)": "net/http.ListenAndServe",
  "func()(context.Context)": "context.Background context.TODO",
  "func(context.Context,time.Duration)(context.Context,_)": "context.WithTimeout",
  "func()(time.Time)": "time.Now",
  "func(time.Time)(time.Duration)": "time.Since time.Until",
  "func(time.Duration)()": "time.Sleep",
  "func(time.Duration)(_)": "time.After time.NewTicker time.NewTimer",
  "func(string)(time.Duration,error)": "time.ParseDuration",
  "*os.File": "os.Stderr os.Stdin os.Stdout",
  "time.Duration": "time.Hour time.Microsecond time.Millisecond time.Minute time.Second",
  "#int": `
    net/http.StatusBadRequest net/http.StatusCreated net/http.StatusForbidden net/http.StatusInternalServerError
    net/http.StatusNoContent net/http.StatusNotFound net/http.StatusOK net/http.StatusUnauthorized`,
};

/** The types of the functions and values that code most often passes on, by import path and name. */
export const STANDARD_VALUES: ReadonlyMap<string, string> = new Map(
  Object.entries(VALUES_BY_TYPE).flatMap(([type, names]) =>
    [...wordSet(names)].map((name) => [name, type] as const),
  ),
);
