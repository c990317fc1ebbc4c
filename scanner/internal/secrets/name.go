package secrets

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// sense is what a name says of its value.
type sense int

const (
	noSense sense = iota
	// tokenSense is a key that a machine made, and passwordSense may be thought up as well.
	tokenSense
	passwordSense
)

var (
	// passwordKeywords and tokenKeywords have a part of each telling word.
	passwordKeywords = append([]string{"pass", "pwd", "_pw", "-pw", "pw ", "pw:", "pw=", "mk:", "mk ", "psk", "secret", "securestring", "identified ", "creds", "credential"}, foreignPasswords...)
	tokenKeywords    = []string{"key", "token", "auth", "bearer ", "session=", "sessionid=", "sessid=", ".sid=", "sig=", "signature=", "_pat"}
	// foreignPasswords are whole words. The second is the first as macOS may store it, with its accents apart.
	foreignPasswords = []string{
		"mật khẩu", "ma\u0323\u0302t kha\u0302\u0309u", "mat khau", "matkhau", "mat_khau", "mật mã", "bí mật", "khóa api", "khoá api",
		"密码", "密碼", "口令", "密钥", "秘钥", "密鑰", "金鑰", "私钥", "令牌", "授权码", "パスワード", "apiキー", "トークン", "비밀번호", "비번", "암호", "토큰", "api 키",
		"пароль", "токен", "contraseña", "la clave", "senha", "kennwort", "mot de passe", "wachtwoord", "hasło", "heslo",
		"lösenord", "şifre", "parola", "kata sandi", "รหัสผ่าน", "पासवर्ड", "كلمة المرور", "كلمة السر",
	}

	isPasswordWord = wordSet("pass pw pwd psk passcode passwort creds credential credentials identified")
	isTokenWord    = wordSet("auth authorization bearer pat")
	isCookieWord   = wordSet("session sessionid jsessionid phpsessid sid")
	// isKeyKind holds the words that make a key a credential. Most other keys are those of a map or a table.
	isKeyKind = wordSet("api app secret private access account shared master encryption encrypt signing sign license licence auth client " +
		"subscription service admin server consumer application root write deploy webhook hmac jwt aes functions role preshared")
	// isPublicKind holds the words before "key" or "token" that make it no secret.
	isPublicKind = wordSet("public pub publishable site cache primary foreign partition sort row hash map object idempotency routing host " +
		"ssh gpg pgp dedup page next continuation sync cursor csrf xsrf cancel resume websocket resource storage lock issue project request change starting update pagination")
	// isAboutWord holds the words after a telling one that make the value something about the secret.
	isAboutWord = wordSet("id ids name names file path dir url uri endpoint host port type kind length len size min max count hash hashed digest " +
		"sha checksum fingerprint thumbprint label text field input hint prompt policy regex pattern format error message msg ref arn env var " +
		"version ttl timeout expiry expires expiration at date time user username email address header prefix algorithm alg mode method provider " +
		"reset enabled required store manager region class icon encoder stdin command uuid guid index certificate cert chain ciphertext config")
)

// wordSet returns a test for the words of a list.
func wordSet(list string) func(word string) bool {
	words := sync.OnceValue(func() []string { return slices.Sorted(strings.FieldsSeq(list)) })
	return func(word string) bool {
		_, found := slices.BinarySearch(words(), word)
		return found
	}
}

// name is an identifier, a flag or a word that holds a keyword.
type name struct {
	span
	text []byte
	// foreign is true for a word for "password" that is no identifier.
	foreign bool
	// takesWords is true when a plain word may be the value.
	takesWords bool
}

func nameAt(text []byte, keyword span) name {
	const longest = 64
	if !nameChars.holdsAll(bytes.TrimRight(keyword.in(text), " :=")) {
		return name{span: keyword, text: text, foreign: true}
	}
	n := name{span: span{nameChars.before(text, keyword.start, keyword.start-longest), nameChars.after(text, keyword.start, keyword.end+longest)}, text: text}
	if n.follows(`\`) && n.start < keyword.start && strings.IndexByte("nrt", text[n.start]) >= 0 && upperChars[text[n.start+1]] {
		n.start++ // the letter of an escape, as in "\nPASS"
	}
	for text[n.end-1] == '.' && n.len() > 1 {
		n.end--
	}
	return n
}

func (n name) isFlag() bool { return n.text[n.start] == '-' }

// follows says whether the byte before the name is one of marks.
func (n name) follows(marks string) bool {
	return n.start > 0 && strings.IndexByte(marks, n.text[n.start-1]) >= 0
}

// isShouted is true for a name in capitals, as an environment variable has.
func (n name) isShouted() bool {
	return !slices.ContainsFunc(n.in(n.text), func(b byte) bool { return lowerChars[b] })
}

func (n name) is(word string) bool { return strings.EqualFold(string(n.in(n.text)), word) }

// sense judges the name by its last telling word. After that may come two more, as in DB_PASSWORD_PROD.
func (n name) sense() sense {
	if n.foreign {
		return passwordSense
	}
	words := wordsOf(n.in(n.text))
	if slices.Contains(words, "public") && !n.isShouted() || hasAt(n.text, max(0, n.start-2), "::") || n.follows(":") && n.is("secret") && hasAt(n.text, n.end, ":") {
		return noSense // PublicKeyToken, the name of a type, or a part of an ARN
	}
	if len(words) == 1 && n.follows(" ") { // "API key" in a sentence
		words = append(wordsOf(n.text[nameChars.before(n.text, n.start-1, n.start-longestName):n.start]), words...)
	}
	for i := len(words) - 1; i >= max(0, len(words)-3) && !isAboutWord(words[i]); i-- {
		before := ""
		if i > 0 {
			before = words[i-1]
		}
		switch found := n.senseOf(before, words[i]); {
		case found == noSense:
		case i == len(words)-1 || n.isShouted() && found == passwordSense:
			return found
		case !isTokenWord(words[i]) && !isCookieWord(words[i]):
			return tokenSense
		}
	}
	return noSense
}

func (n name) senseOf(before, word string) sense {
	endsIn := func(ends ...string) bool {
		return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(word, end) })
	}
	switch {
	case isPasswordWord(word), endsIn("password", "passwd", "passphrase", "secret"), slices.Contains(foreignPasswords, word),
		endsIn("pass", "pwd") && !endsIn("bypass", "compass", "subpass"), before == "mat" && word == "khau":
		return passwordSense
	case before == "secure" && word == "string", n.is("mk"): // mật khẩu, as it is texted
		return passwordSense
	case isPublicKind(before):
		return noSense
	case isCookieWord(word) && hasAt(n.text, n.end, "=") && !uuid().Match(bareAt(n.text, n.end).in(n.text)):
		return tokenSense // a UUID more often names a session than opens it
	case isTokenWord(word), endsIn("token"), endsIn("key") && isKeyKind(strings.TrimSuffix(word, "key")):
		return tokenSense
	case word == "key" && (isKeyKind(before) || n.isShouted() && before != "" || n.isFlag() || n.is(word) && n.isSpoken(before)):
		return tokenSense
	case (word == "sig" || word == "signature") && n.follows("?&;"), word == "key" && n.follows("?&"):
		return tokenSense // a signed URL
	}
	return noSense
}

// isSpoken is true for a word of a sentence, in any script.
func (n name) isSpoken(before string) bool {
	opens := (n.start == 0 || n.follows("\n\"")) && hasAt(n.text, n.end, " ") && n.end+1 < len(n.text) &&
		(lowerChars[n.text[n.end+1]] || n.text[n.end+1] >= utf8.RuneSelf)
	return before != "" || opens || n.start > 1 && n.text[n.start-2] >= utf8.RuneSelf
}

// wordsOf splits a name at its separators, digits and capitals, and gives the words in lower case.
func wordsOf(name []byte) (words []string) {
	lower := strings.ToLower(string(name))
	for at := 0; at < len(name); {
		capitals := upperChars.after(name, at, len(name))
		end := lowerChars.after(name, capitals, len(name))
		if capitals-at > 1 && end > capitals+1 {
			end = capitals - 1 // DBPassword
		}
		if end > at {
			words = append(words, lower[at:end])
		}
		at = max(end, at+1)
	}
	return words
}
