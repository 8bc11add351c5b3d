import Std.Data.HashSet

/-!
# Strict JSON

Lean's own parser keeps the last of two equal keys and reads `1e0` as `1`. A certificate may have
neither.
-/

namespace Checker

inductive Json
  | null
  | bool (value : Bool)
  | integer (value : Int)
  /-- A number with a point or an exponent. No field of a certificate takes one. -/
  | decimal
  | string (text : String)
  | array (items : Array Json)
  | object (fields : List (String × Json))

namespace Json

def maxDepth : Nat := 500
def maxDigits : Nat := 4300

/-- The state is the offset of the next byte. -/
private abbrev Parser := EStateM String Nat

variable (bytes : @& ByteArray)

/-- The next byte, or a NUL at the end. -/
@[inline] private def peek : Parser Char := return Char.ofUInt8 (bytes[← get]?.getD 0)

@[inline] private def skip : Parser Unit := modify (· + 1)

@[inline] private def accept (c : Char) : Parser Bool := do
  if (← peek bytes) == c then skip; return true else return false

private def expect (text : String) : Parser Unit :=
  text.toList.forM fun c => do unless ← accept bytes c do throw s!"expected {text}"

private def skipSpace : Parser Unit := do
  while (← peek bytes).isWhitespace do skip

private def digits : Parser Nat := do
  let first ← get
  let mut value := 0
  while (← peek bytes).isDigit do
    value := 10 * value + ((← peek bytes).toNat - '0'.toNat)
    skip
    if first + maxDigits < (← get) then throw "a number is too long"
  if (← get) == first then throw "expected a value"
  return value

private def number : Parser Json := do
  let negative ← accept bytes '-'
  let value ← if ← accept bytes '0' then pure 0 else digits bytes
  let afterDigits ← get
  if ← accept bytes '.' then discard (digits bytes)
  if ← accept bytes 'e' <||> accept bytes 'E' then
    discard (accept bytes '+' <||> accept bytes '-')
    discard (digits bytes)
  if (← get) != afterDigits then return decimal
  -- A tree is nearly all zeros and ones, so these two are shared.
  return match negative, value with
    | _, 0 => integer 0
    | false, 1 => integer 1
    | _, _ => integer (if negative then -value else value)

private def codeUnit : Parser Nat := Nat.foldM 4 (init := 0) fun _ _ value => do
  let some digit := "0123456789abcdef".toList.idxOf? (← peek bytes).toLower
    | throw "expected a hex digit"
  skip
  return 16 * value + digit

private def escape : Parser Char := do
  if ← accept bytes 'u' then
    let mut code ← codeUnit bytes
    if code / 0x400 == 0xD800 / 0x400 then
      expect bytes "\\u"
      let low ← codeUnit bytes
      if low / 0x400 == 0xDC00 / 0x400 then code := 0x10000 + code % 0x400 * 0x400 + low % 0x400
    if code.isValidChar then return .ofNat code else throw "half of a surrogate pair"
  let some c := ("\"\\/bfnrt".toList.zip "\"\\/\x08\x0c\n\r\t".toList).lookup (← peek bytes)
    | throw "an unknown escape"
  skip
  return c

private def text : Parser String := do
  expect bytes "\""
  let mut utf8 := ByteArray.empty
  while !(← accept bytes '"') do
    let c ← peek bytes
    if c < ' ' then throw "a string does not end"
    skip
    if c == '\\' then utf8 := utf8 ++ (← escape bytes).toString.toUTF8
    else utf8 := utf8.push c.toUInt8
  (String.fromUTF8? utf8).getDM (throw "a string is not UTF-8")

/-- The items after an opening bracket. -/
@[inline] private def sequence {α : Type} (item : Parser α) (close : Char) : Parser (Array α) := do
  skipSpace bytes
  if ← accept bytes close then return #[]
  let mut items := #[]
  repeat
    items := items.push (← item)
    skipSpace bytes
  until !(← accept bytes ',')
  unless ← accept bytes close do throw s!"expected , or {close}"
  return items

private def value : (depth : Nat) → Parser Json
  | 0 => throw "it is nested too deeply"
  | depth + 1 => do
    skipSpace bytes
    match ← peek bytes with
    | '[' => skip; array <$> sequence bytes (value depth) ']'
    | '{' =>
      skip
      let fields ← sequence bytes (close := '}') do
        let key ← skipSpace bytes *> text bytes <* skipSpace bytes <* expect bytes ":"
        return (key, ← value depth)
      if (Std.HashSet.ofArray (fields.map (·.1))).size < fields.size then
        throw "an object repeats a key"
      return object fields.toList
    | '"' => string <$> text bytes
    | 'n' => expect bytes "null" *> pure null
    | 't' => expect bytes "true" *> pure (bool true)
    | 'f' => expect bytes "false" *> pure (bool false)
    | _ => number bytes

def parse : Except String Json :=
  let mark := "\uFEFF".toUTF8
  let first := if bytes.extract 0 mark.size == mark then mark.size else 0
  match (value bytes maxDepth <* skipSpace bytes).run first with
  | .ok json offset =>
    if offset == bytes.size then pure json else throw s!"more follows at byte {offset}"
  | .error reason offset => throw s!"{reason} at byte {offset}"

end Json

end Checker
