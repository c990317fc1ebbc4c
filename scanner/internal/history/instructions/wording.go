package instructions

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"agy-audit/internal/lazy"
	"agy-audit/scanner/internal/lexicon"
)

const (
	// longestSentence is in bytes.
	longestSentence = 400
	// leastTopics is how many words must say something of their own. One fewer will do beside a word such as "never".
	leastTopics = 3
	// leastWords guards the languages whose chatter we have no list of.
	leastWords = 4
)

// The word lists only sharpen the guess. A language without them is judged by length alone.
var (
	// courtesies do not change what is asked.
	courtesies = lexicon.SetOf("please pls plz kindly bitte svp пожалуйста nhé nha ạ 请 請")
	// standing words mark a wish that outlasts the moment.
	standing = lexicon.SetOf(`always never dont don avoid prefer use only every must stop remember instead reply respond answer
		luôn đừng cấm dùng siempre nunca usa sempre toujours jamais immer nie niemals всегда никогда используй selalu jangan
		总 總 永 禁 必 勿 别 用 要 항상 절대`)
	negations = lexicon.SetOf("never not dont don no avoid without stop không đừng cấm nunca não jamais pas nie niemals nicht не никогда jangan 不 别 禁 勿")
	// taskOpeners begin a piece of work or a report on one, which is repeated by trying again.
	taskOpeners = lexicon.SetOf(`add build change clean convert create debug delete deploy design draft find finish fix generate help implement improve
		investigate migrate move optimise optimize port redesign refactor remove rename replace rewrite set speed split summarise summarize
		update upgrade why what how where the this that it there here i my we our`)
	// general words turn such a task into a habit.
	general = lexicon.SetOf("all any each before after when whenever should need needs")
	// errandOpeners begin a request for now, which only a condition turns into a habit.
	errandOpeners = lexicon.SetOf(`analyse analyze can check commit continue could describe explain give go install list look merge open push read
		restart review search show start take tell try`)
	conditions = lexicon.SetOf("each before after when whenever")
	// pointers tie a sentence to what is on the screen.
	pointers = lexicon.SetOf("this these following above below attached current")
	places   = lexicon.SetOf("project repo repository codebase")
	// chatter is the small words, and those with which people drive any session along.
	chatter = lexicon.SetOf(`a an the this that these those it its them they i me my we us our you your s t m ll ve re d is are was were be been am
		do does did done have has had will would can could should shall may might to of in on at for from with by as and or but so
		if then than now just also too very still again more all any some one there here what not no doesn didn isn aren won
		yes yeah yep ok okay sure thanks thank great good nice perfect fine right correct well lgtm sorry hi hello hey
		go ahead continue proceed resume keep going next try retry fix fixed run rerun check look looks see show tell explain let lets make get
		work works working broken fail fails failed failing error errors issue issues bug bugs problem same wrong seems sounds like want need
		commit push changes change implement plan apply approve approved left off where step steps task tasks finish everything
		test tests build code file files update review remaining rest above up out
		tiếp tục đi sửa lỗi này đó lại làm cho tôi mình giúp hãy rồi được vẫn bị chưa thử chạy xem cảm ơn và là có không nữa
		继 续 繼 續 好 的 了 吧 吗 呢 我 你 这 那 个 一 下 再 试 修 复 改 还 是 有 问 题 错 误 报 谢 帮 可 以 行 不 对 执 看
		続 け て く だ さ い お 願 し ま す り が と う あ は を に の で も 直
		sí si por favor continúa continua sigue gracias arregla arréglalo esto eso el la los las de que y en lo otra vez
		sim obrigado isso o os e oui merci le les et ça ce ja danke weiter das der die und es noch mal nochmal mach
		да нет спасибо продолжай исправь это и не ещё`)
)

// pasted matches how lines of logs, traces and the agents' own notices begin.
var pasted = lazy.Regexp(`^(?i:[\w.]*(error|exception|warning|warn|fatal|panic|note|hint|info|debug)\b\s*[:\[!]|traceback |npm (err|warn)|at \S+[ (].*:\d|file ".*line \d|[\[<{$#|@>]|\d+[:./-]\d)`)

// isPasted tries the slow pattern only where it can match.
func isPasted(sentence string) bool {
	first, _, _ := strings.Cut(sentence, " ")
	mayMatch := strings.ContainsAny(sentence, `:[!"`) || strings.ContainsAny(first, "<{$#|@>0123456789") ||
		strings.EqualFold(first, "npm") || strings.EqualFold(first, "traceback")
	return strings.Contains(sentence, "file://") || mayMatch && pasted().MatchString(sentence)
}

func wordsOf(text string) []string {
	return slices.DeleteFunc(lexicon.Words(norm.NFC.String(text)), func(word string) bool { return courtesies[word] })
}

// topics are the words that say what a sentence is about.
func topics(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return chatter[word] || standing[word] })
}

// isInstruction says whether a sentence may be an instruction worth a rule:
// not chatter, a one-off task, a question, a lead-in or pasted output.
func isInstruction(sentence string) bool {
	last, _ := utf8.DecodeLastRuneInString(sentence)
	if len(sentence) > longestSentence || strings.ContainsRune("?？:：;{}", last) || !isMostlyWords(sentence) || isPasted(sentence) {
		return false
	}
	words := wordsOf(sentence)
	size, about := weight(words), weight(topics(words))
	switch {
	case size < leastWords-1:
		return false
	case slices.Contains(words, "always") || slices.Contains(words, "never"):
		return about >= 1 || standing[words[0]]
	case pointsAtSomething(words):
		return false
	case standing.HoldsAny(words):
		return about >= 1
	case strings.HasPrefix(strings.ToLower(sentence), "no "): // "No emojis in commit messages"
		return about >= leastTopics-1 && !chatter[words[1]]
	}
	return size >= leastWords && about >= leastTopics && !isTask(words)
}

// pointsAtSomething is false of "this project" and the like, which are the very place for a rule.
func pointsAtSomething(words []string) bool {
	for i, word := range words {
		if pointers[word] && !places.HoldsAny(words[i:min(i+2, len(words))]) {
			return true
		}
	}
	return false
}

func isTask(words []string) bool {
	switch first := words[0]; {
	case errandOpeners[first]:
		return !conditions.HoldsAny(words)
	case first == "write": // tests for the cart, but comments in English
		return slices.Contains(words, "for") && !general.HoldsAny(words)
	default:
		return taskOpeners[first] && !general.HoldsAny(words)
	}
}

// weight counts words, taking two characters as one in the scripts that are written without spaces.
func weight(words []string) int {
	halves := 0
	for _, word := range words {
		switch r, _ := utf8.DecodeRuneInString(word); {
		case r < utf8.RuneSelf:
			halves += 2
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			halves++
		case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
			halves += utf8.RuneCountInString(word) / 3
		default:
			halves += 2
		}
	}
	return (halves + 1) / 2
}

func isMostlyWords(sentence string) bool {
	letters, others := 0, 0
	for _, r := range sentence {
		if unicode.IsLetter(r) || unicode.IsMark(r) {
			letters++
		} else if !unicode.IsSpace(r) {
			others++
		}
	}
	return letters >= 3*others
}
