"""Random CEL expressions over `support.cel.DATA`, most of them well typed."""

import re

# By type, the forms that give it. A word in capitals stands for an expression of that type.
_LEAVES = {
    "BOOL": "true ; false ; object.yes ; has(object.one.k) ; has(object.absent)",
    "INT": "0 ; 1 ; 2 ; -1 ; 10 ; 9223372036854775807 ; object.int",
    "DOUBLE": "0.0 ; 1.5 ; -2.0 ; 1e100 ; object.double",
    "TEXT": "'' ; 'a' ; 'a,b' ; ' É ' ; '12' ; '1.5' ; object.text",
    "INTS": "[1, 2] ; [2, 2, 0] ; object.ints ; object.empty",
    "TEXTS": "['a'] ; ['b', ''] ; object.texts",
    "MAP": "{'a': 'b'} ; object.one",
    "MAYBE": "object.?int ; object.?absent ; optional.of(1)",
    "ANY": "object.mixed ; object.nothing ; object.nested ; object.absent ; dyn(2u)",
    "SPAN": "duration('1h') ; duration('-1.5s') ; duration('2000000h')",
    "TIME": "timestamp('2024-02-29T23:59:59.5Z') ; timestamp('0001-01-01T00:00:00Z')",
    "AMOUNT": "quantity('1') ; quantity('1500m') ; quantity('2Gi') ; quantity('-1e18')",
    "PATTERN": "'a' ; '' ; '^.' ; '[a-z]+' ; 'l*' ; '(?i)é|\\\\d'",
    "ADDRESS": "'10.0.0.1' ; '10.1.0.0' ; '::1' ; 'fe80::A' ; '224.0.0.1' ; '1.2.3'",
    "RANGE": "'10.0.0.0/8' ; '10.1.0.0/16' ; '10.0.0.1/24' ; '::/0' ; '10.0.0.0'",
    "LINK": "'https://a.example:1/b c?d=e' ; '/a?b' ; 'a' ; 'http://[::1]'",
    "VERSION": "'1.0.0' ; '1.0.0-a.1' ; '1.0.0-a.b' ; '1.10.0+a' ; 'v1.2'",
}
_FORMS = {
    "BOOL": """BOOL && BOOL ; BOOL || BOOL ; !BOOL ; INT < INT ; DOUBLE >= INT ; TEXT <= TEXT ;
        ANY == ANY ; ANY != ANY ; ANY > ANY ; ANY in ANY ; INT in INTS ; TEXT in MAP ;
        INTS.all(n, n > INT) ; TEXTS.exists(t, t == TEXT) ; INTS.exists_one(n, n / INT == 1) ;
        INTS.all(i, n, n > i || BOOL) ; MAP.exists(k, v, v == TEXT) ; ANY.all(x, x == ANY) ;
        MAYBE.hasValue() ; MAYBE == MAYBE ; TEXT.matches(PATTERN) ; TEXT.contains(TEXT) ;
        TEXT.startsWith(TEXT) ; INTS.isSorted() ; sets.contains(INTS, INTS) ; TIME < TIME ;
        sets.equivalent(TEXTS, TEXTS) ; AMOUNT.isInteger() ; AMOUNT.isLessThan(AMOUNT) ;
        AMOUNT == AMOUNT ; isQuantity(TEXT) ; isURL(LINK) ; ip(ADDRESS).isGlobalUnicast() ;
        cidr(RANGE).containsIP(ADDRESS) ; cidr(RANGE).containsCIDR(RANGE) ;
        format.dns1123Label().validate(TEXT).hasValue() ; isSemver(VERSION, BOOL)""",
    "INT": """INT + INT ; INT - INT ; INT * INT ; INT / INT ; INT % INT ; -INT ; BOOL ? INT : INT ;
        int(DOUBLE) ; int(TEXT) ; int(ANY) ; size(ANY) ; TEXT.size() ; INTS[INT] ; INTS.sum() ;
        INTS.max() ; INTS.indexOf(INT) ; TEXT.indexOf(TEXT, INT) ; TEXT.lastIndexOf(TEXT) ;
        MAYBE.orValue(INT) ; MAYBE.value() ; SPAN.getMinutes() ; TIME.getDayOfYear() ;
        AMOUNT.asInteger() ; AMOUNT.compareTo(AMOUNT) ;
        semver(VERSION).compareTo(semver(VERSION))""",
    "DOUBLE": """DOUBLE + DOUBLE ; DOUBLE * DOUBLE ; DOUBLE / DOUBLE ; double(INT) ; double(TEXT) ;
        AMOUNT.asApproximateFloat()""",
    "TEXT": """TEXT + TEXT ; string(INT) ; string(DOUBLE) ; string(SPAN) ; string(TIME) ;
        string(ANY) ; TEXT.charAt(INT) ; TEXT.substring(INT, INT) ; TEXT.trim() ; MAP[TEXT] ;
        TEXT.lowerAscii() ; TEXT.replace(TEXT, TEXT, INT) ; TEXTS.join(TEXT) ; TEXTS.min() ;
        TEXT.find(PATTERN) ; strings.quote(TEXT) ; '%s %d'.format([ANY, INT]) ;
        url(LINK).getHost() ; url(LINK).getEscapedPath() ; string(cidr(RANGE).masked())""",
    "INTS": """[INT, INT] ; INTS + INTS ; INTS.filter(n, n > INT) ; TEXTS.map(t, size(t) + INT) ;
        [?optional.ofNonZeroValue(INT)] ; INTS.transformList(i, n, i + n)""",
    "TEXTS": "[TEXT] ; TEXT.split(TEXT) ; TEXT.split(TEXT, INT) ; TEXT.findAll(PATTERN, INT)",
    "MAP": "{TEXT: TEXT} ; MAP.transformMap(k, v, v + TEXT) ; BOOL ? MAP : MAP",
    "MAYBE": """INTS[?INT] ; MAYBE.or(MAYBE) ; MAYBE.optMap(n, n + INT) ;
        optional.ofNonZeroValue(INT)""",
    "ANY": """dyn(BOOL) ; dyn(INT) ; dyn(DOUBLE) ; dyn(TEXT) ; dyn(INTS) ; dyn(MAP) ; dyn(SPAN) ;
        ANY + ANY ; ANY[INT] ; ANY[TEXT] ; ANY.items""",
    "SPAN": "SPAN + SPAN ; TIME - TIME",
    "TIME": "TIME + SPAN ; TIME - SPAN",
    "AMOUNT": "AMOUNT.add(AMOUNT) ; AMOUNT.sub(INT) ; quantity(TEXT)",
}
_HOLE = re.compile(rf"\b({'|'.join(_LEAVES)})\b")
_RESULTS = ("BOOL", "BOOL", "BOOL", "INT", "INT", "TEXT", "TEXT", "DOUBLE", "INTS", "TEXTS", "ANY")


def random_expression(random):
    return _expression(random, random.choice(_RESULTS), random.randint(1, 3))


def _expression(random, kind, depth):
    def fill(hole):
        inner = random.choice(_RESULTS) if random.random() < 0.02 else hole[0]
        return f"({_expression(random, inner, random.randint(depth // 2, depth) - 1)})"

    forms = _FORMS[kind] if depth > 0 and kind in _FORMS else _LEAVES[kind]
    return _HOLE.sub(fill, random.choice(forms.split(";")).strip())
