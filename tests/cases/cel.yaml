# What the API server makes of each expression, with `support.cel.DATA` as `object`: a type and a
# value, or the first line of an error. A mapping gives the answer from each minor version on.

# Syntax
"1 + 2 * 3 - 4 / 2 % 3": "= int 5"
"0x1F + -0x10": "= int 15"
"7u + 0xAu": "= uint 17"
"1e3 + .5": "= double 1000.5"
"-9223372036854775808": "= int -9223372036854775808"
"9223372036854775808": "refused at 1:1: invalid int literal"
"'a\\tb\\x41\\101\\u00e9\\U0001F600'.size()": "= int 7"
"r'a\\n'.size()": "= int 3"
"\"\"\"a\"b\"\"\" + '''c'd'''": "= string a\"bc'd"
"b'\\xff\\000'.size()": "= int 2"
"[1, 2,].size() + {'a': 1,}.size()": "= int 3"
"1 // a comment": "= int 1"
"!!true && --1 == 1": "= bool true"
"true ? 1 : false ? 2 : 3": "= int 1"
"object.int <=": "refused at 1:14: Syntax error: mismatched input '<EOF>' expecting {'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}"
"(1 + 2": "refused at 1:7: Syntax error: missing ')' at '<EOF>'"
"1 2": "refused at 1:3: Syntax error: extraneous input '2' expecting <EOF>"
"'open": "refused at 1:1: Syntax error: token recognition error at: ''open'"
"'\\q'": "refused at 1:1: Syntax error: token recognition error at: ''\\q'"
"a = 1": "refused at 1:3: Syntax error: token recognition error at: '= '"
"object.if": "no such key: if"
"object.in": "refused at 1:8: Syntax error: no viable alternative at input '.in'"
"while": "refused at 1:1: reserved identifier: while"
"has(object)": "refused at 1:5: invalid argument to has() macro"
"has(object.one['k'])": "refused at 1:15: invalid argument to has() macro"
"[1].all(1, true)": "refused at 1:9: argument must be a simple name"
"Thing{a: 1}": "refused at 1:6: undeclared reference to 'Thing' (in container '')"

# Types
"absent": "refused at 1:1: undeclared reference to 'absent' (in container '')"
"absent(1)": "refused at 1:7: undeclared reference to 'absent' (in container '')"
"1 + 1.0": "refused at 1:3: found no matching overload for '_+_' applied to '(int, double)'"
"1 == 1u": "refused at 1:3: found no matching overload for '_==_' applied to '(int, uint)'"
"1 < 1.5 && 2u > 1": "= bool true"
"[1, 'a']": "refused at 1:5: expected type 'int' but found 'string'"
"{'a': 1, 'b': 'c'}": "refused at 1:15: expected type 'int' but found 'string'"
"{1: 1, 'b': 2}": "refused at 1:8: expected type 'int' but found 'string'"
"[dyn(1), dyn('a')]": "= list [1, \"a\"]"
"true ? 1 : 'a'": "refused at 1:6: found no matching overload for '_?_:_' applied to '(bool, int, string)'"
"1 ? 2 : 3": "refused at 1:3: found no matching overload for '_?_:_' applied to '(int, int, int)'"
"'a'.b": "refused at 1:4: type 'string' does not support field selection"
"1.size()": "refused at 1:7: found no matching overload for 'size' applied to 'int.()'"
"null == 1": "refused at 1:6: found no matching overload for '_==_' applied to '(null, int)'"
"type(1) == int && type([]) == list && type(type(1)) == type": "= bool true"
"type(duration('1s')) == google.protobuf.Duration": "= bool true"
"duration('1x')": "refused at 1:10: invalid duration argument"
"timestamp('yesterday')": "refused at 1:11: invalid timestamp argument"
"'a'.matches('(')": "refused at 1:13: invalid matches argument"
"math.greatest(1, 2)": "refused at 1:1: undeclared reference to 'math' (in container '')"
"base64.encode(b'a')": "refused at 1:1: undeclared reference to 'base64' (in container '')"
"cel.bind(a, 1, a)": "refused at 1:1: undeclared reference to 'cel' (in container '')"

# Numbers
"9223372036854775807 + object.int": "integer overflow"
"-9223372036854775807 - object.int": "integer overflow"
"0u - uint(object.int)": "unsigned integer overflow"
"-7 / 2": "= int -3"
"-7 % 2": "= int -1"
"1 / (object.int - 7)": "division by zero"
"1 % (object.int - 7)": "modulus by zero"
"1.0 / 0.0": "= double +Inf"
"0.0 / 0.0 == 0.0 / 0.0": "= bool false"
"object.int == 7.0 && object.int == 7u && object.double > 2": "= bool true"
"object.int + object.double": "no such overload"
"object.int < object.text": "no such overload"
"int(-2.9)": "= int -2"
"int(1e19)": "program instantiation failed: integer overflow"
"uint(-object.int)": "unsigned integer overflow"
"int('12') + int('-3')": "= int 9"
"int(' 1')": "program instantiation failed: type conversion error from 'string' to 'int'"
"double('1e-2')": "= double 0.01"
"string(1e21) + ' ' + string(0.1) + ' ' + string(100000.0)": "= string 1e+21 0.1 100000"
"bool('True') && !bool('f')": "= bool true"
"bool('yes')": "program instantiation failed: type conversion error from 'string' to 'bool'"
"string(b'\\xff')": "program instantiation failed: invalid UTF-8 in bytes, cannot convert to string"
"bytes(object.text).size()": "= int 13"

# Logic
"object.absent || true": "= bool true"
"object.absent && false": "= bool false"
"object.absent || false": "no such key: absent"
"object.int || false": "no such overload"
"object.int ? 1 : 2": "no such overload"
"!object.text": "no such overload"
"true ? 1 : object.absent": "= int 1"

# Fields
"object.nested.items[0].port": "= int 80"
"object.nested.items[1].port": "no such key: port"
"has(object.nested.items[1].port)": "= bool false"
"has(object.absent.more)": "no such key: absent"
"has(object.int.more)": "= bool false"
"object.ints[3]": "index out of bounds: 3"
"object.ints[-1]": "index out of bounds: -1"
"object.ints[1.0]": "= int 1"
"object.ints['a']": "unsupported index type 'string' in list"
"object.one[1]": "no such key: 1"
"object.text[0]": "no such key: 0"
"'k' in object.one && 2 in object.ints && 2.0 in object.ints": "= bool true"
"1 in object.int": "no such overload"
"object.mixed[2] == null": "= bool true"
"object.mixed == [dyn(1.0), dyn('a'), dyn(null), dyn([2.5])]": "= bool true"
"object.ints + object.empty + [4]": "= list [3, 1, 2, 4]"
"{'a': 1, 'a': 2}": "= map {\"a\":2}"
"{'a': 1, 'b': 2} == {'b': 2, 'a': 1}": "= bool true"
"size(object.int)": "no such overload: size"

# Macros
"object.ints.all(n, n > 0)": "= bool true"
"object.empty.exists(n, true)": "= bool false"
"object.ints.exists_one(n, n > 2)": "= bool true"
"object.ints.map(n, n * 2)": "= list [6, 2, 4]"
"object.ints.map(n, n > 1, n * 2)": "= list [6, 4]"
"object.texts.filter(t, t != 'a')": "= list [\"b\", \"b\"]"
"object.one.map(k, k + object.one[k])": "= list [\"kv\"]"
"object.mixed.exists(x, x.size() == 1)": "= bool true"
"object.mixed.all(x, x > 0)": "no such overload"
"object.mixed.exists_one(x, x > 0)": "no such overload: _>_"
"object.nested.items.map(i, i.port)": "no such key: port"
"object.int.all(n, true)": "got 'types.Int', expected iterable type"
"[[1], [2, 3]].map(n, n.map(n, n + 1))": "= list [[2], [3, 4]]"
"[1].all(n, n)": "refused at 1:12: expected type 'bool' but found 'int'"

# Two variables
"object.ints.all(i, n, i <= n)":
  30: "refused at 1:16: undeclared reference to 'all' (in container '')"
  33: "= bool true"
"object.one.exists(k, v, k == 'k' && v == 'v')":
  30: "refused at 1:18: undeclared reference to 'exists' (in container '')"
  33: "= bool true"
"object.texts.existsOne(i, t, t == 'b')":
  30: "refused at 1:23: undeclared reference to 'existsOne' (in container '')"
  33: "= bool false"
"object.ints.transformList(i, n, i * n)":
  30: "refused at 1:26: undeclared reference to 'transformList' (in container '')"
  33: "= list [0, 1, 4]"
"object.ints.transformList(i, n, i > 0, n)":
  30: "refused at 1:26: undeclared reference to 'transformList' (in container '')"
  33: "= list [1, 2]"
"object.one.transformMap(k, v, v + k)":
  30: "refused at 1:24: undeclared reference to 'transformMap' (in container '')"
  33: "= map {\"k\":\"vk\"}"
"object.ints.transformMap(i, n, n > 2, n)":
  30: "refused at 1:25: undeclared reference to 'transformMap' (in container '')"
  33: "= map {0:3}"
"object.one.transformMapEntry(k, v, {v: k})":
  30: "refused at 1:29: undeclared reference to 'transformMapEntry' (in container '')"
  33: "= map {\"v\":\"k\"}"
"object.texts.transformMapEntry(i, t, {t: i})":
  30: "refused at 1:31: undeclared reference to 'transformMapEntry' (in container '')"
  33: "insert failed: key b already exists"
"object.int.all(k, v, true)":
  30: "refused at 1:15: undeclared reference to 'all' (in container '')"
  33: "unsupported comprehension range type: types.Int"
"[1].all(a, a, true)":
  30: "refused at 1:8: undeclared reference to 'all' (in container '')"
  33: "refused at 1:12: duplicate variable name: a"

# Optional values
"object.?absent.orValue(1)": "= int 1"
"object.?one.k.orValue('')": "= string v"
"object.?absent.more.deeper.hasValue()": "= bool false"
"object.?one.absent.hasValue()": "= bool false"
"object.ints[?5].orValue(0) + object.ints[?0].value()": "= int 3"
"object.one[?'k'].value()": "= string v"
"object.?int.more.hasValue()": "= bool false"
"object.int.?more.hasValue()": "= bool false"
"object.?absent.value()": "optional.none() dereference"
"object.int.orValue(1)": "= int 7"
"'a'.orValue('b')": "refused at 1:12: found no matching overload for 'orValue' applied to 'string.(string)'"
"object.?absent.or(object.?int).value()": "= int 7"
"optional.of(1).orValue(object.absent)": "= int 1"
"optional.of(2).optMap(n, n * 2).value()": "= int 4"
"object.?absent.optMap(n, 1).hasValue()": "= bool false"
"optional.of(2).optFlatMap(n, object.ints[?n]).value()": "= int 2"
"optional.ofNonZeroValue('').hasValue() || optional.ofNonZeroValue([]).hasValue()": "= bool false"
"[?object.?absent, ?object.?int]": "= list [7]"
"{?'a': object.?absent, ?'b': object.?int}": "= map {\"b\":7}"
"[?1]":
  30: "refused at 1:3: expected type 'optional(int)' but found 'int'"
  31: "refused at 1:3: expected type 'optional_type(int)' but found 'int'"
"object.?int == optional.of(7) && object.?absent == optional.none()": "= bool true"
"has(object.?one.k)": "= bool true"
"[1, 2].last().value() + [3].first().value()":
  30: "refused at 1:12: undeclared reference to 'last' (in container '')"
  33: "= int 5"
"optional.unwrap([optional.of(1), optional.none()])":
  30: "refused at 1:1: undeclared reference to 'optional' (in container '')"
  33: "= list [1]"

# Lists
"object.ints.isSorted() || !['a', 'b'].isSorted()": "= bool false"
"object.ints.sum()": "= int 6"
"[0.5, 2.0].sum()": "= double 2.5"
"[duration('1m'), duration('2s')].sum()": "= google.protobuf.Duration 62s"
"object.empty.sum()": "= int 0"
"['a'].sum()": "refused at 1:10: found no matching overload for 'sum' applied to 'list(string).()'"
"object.texts.min() + object.texts.max()": "= string ab"
"object.empty.min()": "min called on empty list"
"object.mixed.max()": "no such overload"
"[object.texts.indexOf('b'), object.texts.lastIndexOf('b'), object.texts.indexOf('c')]": "= list [0, 2, -1]"
"sets.contains(object.ints, [1, 1, 2])": "= bool true"
"sets.equivalent(object.texts, ['a', 'b'])": "= bool true"
"sets.intersects(object.ints, object.empty)": "= bool false"
"[2, 1].sort()": "refused at 1:12: undeclared reference to 'sort' (in container '')"
"lists.range(3)": "refused at 1:1: undeclared reference to 'lists' (in container '')"
"[[1], [2]].flatten()": "refused at 1:19: undeclared reference to 'flatten' (in container '')"

# Strings
"object.text.size()": "= int 11"
"object.text.charAt(1) + object.text.charAt(11)": "= string é"
"object.text.charAt(12)": "index out of range: 12"
"[object.text.indexOf('l'), object.text.indexOf('l', 4), object.text.lastIndexOf('l')]": "= list [2, 9, 9]"
"'abc'.indexOf('a', 9)":
  30: "index out of range: 9"
  32: "= int -1"
"''.indexOf('')": "= int 0"
"object.text.upperAscii() + 'ÀB'.lowerAscii()": "= string HéLLO WöRLDÀb"
"object.text.replace('l', 'L', 2)": "= string héLLo wörld"
"'ab'.replace('', '-')": "= string -a-b-"
"'a,b,,c'.split(',')": "= list [\"a\", \"b\", \"\", \"c\"]"
"'a,b,c'.split(',', 2)": "= list [\"a\", \"b,c\"]"
"'aé'.split('')": "= list [\"a\", \"é\"]"
"'a'.split(',', 0)": "= list []"
"object.text.substring(1, 4) + object.text.substring(10)": "= string élld"
"object.text.substring(4, 1)": "invalid substring range. start: 4, end: 1"
"' \\t a\\u00a0\\n'.trim().size()": "= int 1"
"object.texts.join('-') + object.texts.join()": "= string b-a-bbab"
"object.ints.join()": "no such overload: join(list)"
"strings.quote('a\"\\n')": "= string \"a\\\"\\n\""
"'abc'.reverse()": "refused at 1:14: undeclared reference to 'reverse' (in container '')"
"object.text.startsWith('hé') && object.text.endsWith('ld') && object.text.contains(' ')": "= bool true"
"object.int.startsWith('7')": "no such overload"
"'%s %d %.2f %x %o %b%%'.format(['a', 1, 2.345, 255, 8, 5])": "= string a 1 2.35 ff 10 101%"
"'%e'.format([1052.032911275])":
  30: "= string 1.052033 × 10⁰³"
  33: "= string 1.052033×10⁰³"
"'%f'.format([1234567.0])": "= string 1,234,567.000000"
"'%s'.format([object.nested])": "= string {\"items\":[{\"name\":\"a\", \"port\":80}, {\"name\":\"b\"}]}"
"'%s %s'.format([null, duration('90s')])": "= string null 90s"
"'%d'.format(['a'])":
  30: "error during formatting: decimal clause can only be used on integers, was given string"
  31: "refused at 1:14: error during formatting: decimal clause can only be used on integers, was given string"
"'%d'.format([object.text])": "error during formatting: decimal clause can only be used on integers, was given string"
"'%s %s'.format([1])":
  30: "index 1 out of range"
  31: "refused at 1:15: index 1 out of range"
"'%z'.format([1])":
  30: "could not parse formatting clause: unrecognized formatting clause \"z\""
  31: "refused at 1:12: could not parse formatting clause: unrecognized formatting clause \"z\""

# Regular expressions
"object.text.matches('^h.llo\\\\b')": "= bool true"
"matches('a\\n', '^a$')": "= bool false"
"'é'.matches('^\\\\w$') || !'é'.matches('^\\\\pL$')": "= bool false"
"'A'.matches('(?i)^[[:lower:]]$')": "= bool true"
"'aa'.matches('(a)\\\\1')": "refused at 1:14: invalid matches argument"
"'ab'.matches('a(?=b)')": "refused at 1:14: invalid matches argument"
"'a'.matches(object.texts[0] + '[')": "error parsing regexp: missing closing ]: `[`"
"'a'.matches(object.texts[0] + '{1001}')": "error parsing regexp: invalid repeat count: `{1001}`"
"'a1b22'.find('[0-9]+') + 'a'.find('x')": "= string 1"
"'a1b22c3'.findAll('[0-9]+')": "= list [\"1\", \"22\", \"3\"]"
"'a1b22c3'.findAll('[0-9]+', 2)": "= list [\"1\", \"22\"]"
"'baab'.findAll('a*')": "= list [\"\", \"aa\", \"\"]"
"'a'.find('(')": "program instantiation failed: error parsing regexp: missing closing ): `(`"

# Times
"timestamp('2024-02-29T23:30:00+01:00') + duration('1h30m')": "= google.protobuf.Timestamp 2024-03-01T01:00:00+01:00"
"timestamp('2024-03-01T00:00:00Z') - timestamp('2024-02-28T00:00:00.5Z')": "= google.protobuf.Duration 172799.5s"
"timestamp('2024-03-31T01:30:00Z').getHours('Europe/Paris')": "= int 3"
"timestamp('2024-01-01T01:30:00Z').getDayOfYear('-02:00')": "= int 364"
"[timestamp(86400).getMonth(), timestamp(86400).getDate(), timestamp(86400).getDayOfWeek()]": "= list [0, 2, 5]"
"timestamp(0).getHours('Nowhere/City')": "unknown time zone Nowhere/City"
"timestamp('9999-12-31T23:59:59Z') + duration('1s')": "timestamp overflow"
"timestamp(object.text)": "type conversion error from 'string' to 'google.protobuf.Timestamp'"
"int(timestamp('2001-09-09T01:46:40Z'))": "= int 1000000000"
"duration('1h') == duration('60m')": "= bool true"
"string(duration('-1.5h30ms'))": "= string -5400.03s"
"duration('90m').getHours() + duration('90m').getMinutes()": "= int 91"
"duration(object.text)": "type conversion error from 'string' to 'google.protobuf.Duration'"

# URLs
"url('https://me@a.example:8/x y?k=1&k=2#f').getHost()": "= string a.example:8"
"url('https://[::1]:80/').getHostname() + url('https://[::1]:80/').getPort()": "= string ::180"
"url('HTTPS://a.example').getScheme()": "= string https"
"url('https://a.example/x y/é').getEscapedPath()": "= string /x%20y/%C3%A9"
"url('/path?k=1&k=a+b').getQuery()": "= map {\"k\":[\"1\", \"a b\"]}"
"url('/path').getHost()": "= string "
"[isURL('a.example'), isURL('/a'), isURL('mailto:a'), isURL('https://a:b'), isURL('')]": "= list [false, true, true, false, false]"
"url('../a')": "URL parse error during conversion from string: parse \"../a\": invalid URI for request"
"url('https://a.example/%zz')": "URL parse error during conversion from string: parse \"https://a.example/%zz\": invalid URL escape \"%zz\""
"url('/a') == url('/a')": "= bool true"

# Quantities
"quantity('1Gi').sub(quantity('1G')).asInteger()": "= int 73741824"
"quantity('1') == quantity('1000m')": "= bool true"
"quantity('1500m').isInteger()": "= bool false"
"quantity('1500m').asInteger()": "cannot convert value to integer"
"quantity('1000m').isInteger()": "= bool false"
"quantity('1.5Ki').asApproximateFloat()": "= double 1536"
"quantity('50k').add(20).sub(1).asInteger()": "= int 50019"
"quantity('9999999999999999999G').isInteger()": "= bool false"
"[quantity('200M').compareTo(quantity('0.2G')), quantity('1').compareTo(quantity('1Ki'))]": "= list [0, -1]"
"quantity('1e3').isGreaterThan(quantity('999')) && quantity('1n').isLessThan(quantity('1u'))": "= bool true"
"sign(quantity('-1m'))": "= int -1"
"quantity('-1m').sign()": "refused at 1:21: found no matching overload for 'sign' applied to 'kubernetes.Quantity.()'"
"[isQuantity('1.3G'), isQuantity('1,3G'), isQuantity('200K'), isQuantity(''), isQuantity('Mi')]": "= list [true, false, false, false, true]"
"quantity('1KB')": "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'"
"quantity(object.int)": "no such overload: quantity(int)"
"quantity('1') < quantity('2')": "refused at 1:15: found no matching overload for '_<_' applied to '(kubernetes.Quantity, kubernetes.Quantity)'"

# Addresses
"[ip('10.0.0.1').family(), ip('::1').family()]":
  30: "refused at 1:4: undeclared reference to 'ip' (in container '')"
  31: "= list [4, 6]"
"[isIP('10.0.0.01'), isIP('::ffff:1.2.3.4'), isIP('fe80::1%eth0'), isIP('1.2.3'), isIP('::')]":
  30: "refused at 1:6: undeclared reference to 'isIP' (in container '')"
  31: "= list [false, false, false, false, true]"
"ip('1.2.3.256')":
  30: "refused at 1:3: undeclared reference to 'ip' (in container '')"
  31: "IP Address \"1.2.3.256\" parse error during conversion from string: ParseAddr(\"1.2.3.256\"): IPv4 field has value >255"
"string(ip('2001:DB8:0:0::1'))":
  30: "refused at 1:10: undeclared reference to 'ip' (in container '')"
  31: "= string 2001:db8::1"
"[ip.isCanonical('2001:db8::1'), ip.isCanonical('2001:DB8::1')]":
  30: "refused at 1:2: undeclared reference to 'ip' (in container '')"
  31: "= list [true, false]"
"[ip('127.0.0.2').isLoopback(), ip('0.0.0.0').isUnspecified(), ip('fe80::1').isLinkLocalUnicast()]":
  30: "refused at 1:4: undeclared reference to 'ip' (in container '')"
  31: "= list [true, true, true]"
"[ip('224.0.0.1').isLinkLocalMulticast(), ip('10.0.0.1').isGlobalUnicast()]":
  30: "refused at 1:4: undeclared reference to 'ip' (in container '')"
  31: "= list [true, true]"
"ip('255.255.255.255').isGlobalUnicast()":
  30: "refused at 1:3: undeclared reference to 'ip' (in container '')"
  31: "= bool false"
"[cidr('10.0.0.0/8').containsIP('10.1.2.3'), cidr('10.0.0.0/8').containsIP(ip('::1'))]":
  30: "refused at 1:6: undeclared reference to 'cidr' (in container '')"
  31: "= list [true, false]"
"[cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16'), cidr('10.0.0.0/8').containsCIDR(cidr('0.0.0.0/0'))]":
  30: "refused at 1:6: undeclared reference to 'cidr' (in container '')"
  31: "= list [false, false]"
  33: "= list [true, false]"
"cidr('10.0.0.0/8').containsIP('x')":
  30: "refused at 1:5: undeclared reference to 'cidr' (in container '')"
  31: "no such overload"
"string(cidr('10.1.2.3/16').masked()) + ' ' + string(cidr('10.1.2.3/16').ip())":
  30: "refused at 1:12: undeclared reference to 'cidr' (in container '')"
  31: "= string 10.1.0.0/16 10.1.2.3"
"cidr('::1/128').prefixLength()":
  30: "refused at 1:5: undeclared reference to 'cidr' (in container '')"
  31: "= int 128"
"[isCIDR('10.0.0.0'), isCIDR('10.0.0.0/33'), isCIDR('10.0.0.0/08'), isCIDR('10.0.0.1/8')]":
  30: "refused at 1:8: undeclared reference to 'isCIDR' (in container '')"
  31: "= list [false, false, false, true]"
"cidr('10.0.0.0/33')":
  30: "refused at 1:5: undeclared reference to 'cidr' (in container '')"
  31: "network address parse error during conversion from string: network address parse error during conversion from string: netip.ParsePrefix(\"10.0.0.0/33\"): prefix length out of range"

# Formats
"format.dns1123Label().validate('a-b').hasValue()":
  30: "refused at 1:1: undeclared reference to 'format' (in container '')"
  32: "= bool false"
"format.dns1123Label().validate('a.b').value()":
  30: "refused at 1:1: undeclared reference to 'format' (in container '')"
  32: "= list [\"must not contain dots\"]"
"format.dns1123Subdomain().validate('A').value()":
  30: "refused at 1:1: undeclared reference to 'format' (in container '')"
  32: "= list [\"a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')\"]"
"format.dns1035Label().validate('1a').value()":
  30: "refused at 1:1: undeclared reference to 'format' (in container '')"
  32: "= list [\"a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', regex used for validation is '[a-z]([-a-z0-9]*[a-z0-9])?')\"]"
"format.dns1123LabelPrefix().validate('a-').hasValue()":
  30: "refused at 1:1: undeclared reference to 'format' (in container '')"
  32: "= bool false"
"format.qualifiedName().validate('a/b/c').value()":
  30: "refused at 1:1: undeclared reference to 'format' (in container '')"
  32: "= list [\"a qualified name must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')\"]"
"format.labelValue().validate('-').value()":
  30: "refused at 1:1: undeclared reference to 'format' (in container '')"
  32: "= list [\"a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  or '12345', regex used for validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')\"]"
"format.uri().validate('a b').value()":
  30: "refused at 1:1: undeclared reference to 'format' (in container '')"
  32: "= list [\"parse \\\"a b\\\": invalid URI for request\"]"
"format.uuid().validate('123e4567-e89b-12d3-a456-426614174000').hasValue()":
  30: "refused at 1:1: undeclared reference to 'format' (in container '')"
  32: "= bool false"
"format.byte().validate('a').value()":
  30: "refused at 1:1: undeclared reference to 'format' (in container '')"
  32: "= list [\"invalid base64\"]"
"format.date().validate('2023-02-29').value()":
  30: "refused at 1:1: undeclared reference to 'format' (in container '')"
  32: "= list [\"invalid date\"]"
"format.datetime().validate('2021-01-01T00:00:00Z').hasValue()":
  30: "refused at 1:1: undeclared reference to 'format' (in container '')"
  32: "= bool false"
"[format.named('uuid').hasValue(), format.named('other').hasValue()]":
  30: "refused at 1:2: undeclared reference to 'format' (in container '')"
  32: "= list [true, false]"

# Versions
"[semver('1.2.3').major(), semver('1.2.3').minor(), semver('1.2.3-a+b').patch()]":
  30: "refused at 1:8: undeclared reference to 'semver' (in container '')"
  34: "= list [1, 2, 3]"
"semver('1.10.0').isGreaterThan(semver('1.9.0'))":
  30: "refused at 1:7: undeclared reference to 'semver' (in container '')"
  34: "= bool true"
"semver('1.0.0-rc.2').isLessThan(semver('1.0.0-rc.10'))":
  30: "refused at 1:7: undeclared reference to 'semver' (in container '')"
  34: "= bool true"
"[semver('1.0.0-a').compareTo(semver('1.0.0')), semver('1.0.0+a').compareTo(semver('1.0.0+b'))]":
  30: "refused at 1:8: undeclared reference to 'semver' (in container '')"
  34: "= list [-1, 0]"
"[isSemver('1.0'), isSemver('v1.0.0'), isSemver('01.0.0'), isSemver('1.0.0-01')]":
  30: "refused at 1:10: undeclared reference to 'isSemver' (in container '')"
  34: "= list [false, false, false, false]"
"[isSemver('v1.0', true), isSemver('01.02.03', true), isSemver('a', true)]":
  30: "refused at 1:10: undeclared reference to 'isSemver' (in container '')"
  34: "= list [true, true, false]"
"semver('v1', true) == semver('1.0.0')":
  30: "refused at 1:7: undeclared reference to 'semver' (in container '')"
  34: "= bool true"
"semver('1.0')":
  30: "refused at 1:7: undeclared reference to 'semver' (in container '')"
  34: "No Major.Minor.Patch elements found"

# The authorizer
"true || authorizer.group('').resource('pods').namespace('a').check('get').allowed()": "= bool true"
"true || authorizer.serviceAccount('a', 'b').path('/').check('get').errored()": "= bool true"
"true || authorizer.requestResource.labelSelector('a=b').check('list').allowed()":
  30: "refused at 1:49: undeclared reference to 'labelSelector' (in container '')"
  32: "= bool true"
"authorizer.check('get')": "refused at 1:17: found no matching overload for 'check' applied to 'kubernetes.authorization.Authorizer.(string)'"
