package schedule

import (
	"encoding/xml"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

var monday = When{Day: time.Monday, Hour: 9}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func need(t *testing.T, program string) {
	t.Helper()
	if !installed(program) {
		t.Skip(program + " is not installed")
	}
}

// awkwardWords returns lists of words that some scheduler or shell would like to interpret.
func awkwardWords() (lists [][]string) {
	pieces := []string{
		" ", `"`, "'", `\`, `\\`, "%", "%h", "%PATH%", "$", "$HOME", "${HOME}", "$(Arg0)", "`id`",
		";", "#", "&", "<", "]]>", "*", "~", "=", "^", "a", "é", "日",
	}
	random := rand.New(rand.NewPCG(5, 6)) //nolint:gosec // Tests must repeat.
	for range 40 {
		words := make([]string, 6)
		for i := range words {
			for range random.IntN(6) {
				words[i] += pieces[random.IntN(len(pieces))]
			}
		}
		lists = append(lists, words)
	}
	return append(lists, pieces)
}

func unitsFor(t *testing.T, name string, job Job) []Unit {
	t.Helper()
	home := t.TempDir()
	scheduler, err := New(t.Context(), name, Account{Home: home, ConfigHome: home, Foreign: true})
	check(t, err)
	units, err := scheduler.Units(job)
	check(t, err)
	return units
}

func expectWords(t *testing.T, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("the program would get\n%q\nwant\n%q", got, want)
	}
}

func TestCronQuoting(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Git's sh splits its command line by other rules than the sh of a cron")
	}
	need(t, "sh")
	// What each cron does to a command before the shell gets it. A bare % ends the command.
	crons := map[string]*strings.Replacer{
		"debian":  strings.NewReplacer(`\\`, `\`, `\%`, "%", "%", "\nexit 1\n"),
		"cronie":  strings.NewReplacer(`\\`, `\\`, `\%`, "%", "%", "\nexit 1\n"),
		"busybox": strings.NewReplacer(),
	}
	for _, words := range awkwardWords() {
		line := unitsFor(t, "cron", Job{Command: append([]string{"printf", `%s\n`}, words...), When: monday})[0].Text
		command := strings.Replace(strings.TrimPrefix(line, "0 9 * * 1 "), " >/dev/null", "", 1)
		for _, cron := range crons {
			out, err := run(t.Context(), "", "sh", "-c", cron.Replace(command))
			check(t, err)
			expectWords(t, strings.Split(strings.TrimSuffix(out, "\n"), "\n"), words)
		}
	}
}

// xmlTexts returns the text of each element of a name.
func xmlTexts(t *testing.T, document, name string) (texts []string) {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(document))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for token, err := decoder.Token(); !errors.Is(err, io.EOF); token, err = decoder.Token() {
		check(t, err)
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == name {
			var text string
			check(t, decoder.DecodeElement(&text, &start))
			texts = append(texts, text)
		}
	}
	return texts
}

func TestLaunchdQuoting(t *testing.T) {
	for _, words := range awkwardWords() {
		plist := unitsFor(t, "launchd", Job{Command: words, Env: map[string]string{"CODEX_HOME": words[0]}})[0].Text
		expectWords(t, xmlTexts(t, plist, "string")[1:len(words)+2], append(words, words[0]))
	}
}

// windowsWords splits a command line by the rules of the Microsoft C runtime.
func windowsWords(line string) (words []string) {
	word, quoted := "", false
	for _, token := range regexp.MustCompile(`\\*"+|.`).FindAllString(line+" ", -1) {
		quotes := strings.Count(token, `"`)
		switch {
		case token == " " && !quoted:
			words, word = append(words, word), ""
		case quotes == 0:
			word += token
		default:
			slashes := len(token) - quotes
			word += strings.Repeat(`\`, slashes/2) + strings.Repeat(`"`, slashes%2)
			for quotes -= slashes % 2; quotes > 0; quotes-- {
				if quoted && quotes > 1 {
					return nil // runtimes disagree about "" within quotes
				}
				quoted = !quoted
			}
		}
	}
	return words
}

func TestTaskSchedulerQuoting(t *testing.T) {
	expands := regexp.MustCompile(`%[^%"]*%|\$[^"]`)
	for _, words := range awkwardWords() {
		task := unitsFor(t, "schtasks", Job{Command: append([]string{`C:\100% & co\agy-audit.exe`}, words...)})[0].Text
		arguments := xmlTexts(t, task, "Arguments")[0]
		if expands.MatchString(arguments) {
			t.Fatalf("Task Scheduler may expand %s", arguments)
		}
		expectWords(t, windowsWords(arguments), words)
		expectWords(t, xmlTexts(t, task, "Command"), []string{`"C:\100% & co\agy-audit.exe"`})
	}
}

// systemdWords has systemd check the units, and returns the command as systemd read it.
func systemdWords(t *testing.T, units []Unit) (words []string) {
	t.Helper()
	for _, unit := range units {
		check(t, unit.write())
	}
	verify := exec.Command("systemd-analyze", "--user", "--recursive-errors=no", "verify", units[0].Path, units[1].Path) //nolint:gosec // Our own files.
	scratch := t.TempDir()
	verify.Env = []string{"HOME=" + scratch, "XDG_RUNTIME_DIR=" + scratch, "SYSTEMD_LOG_LEVEL=debug", "LC_ALL=C.UTF-8"}
	out, err := verify.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s\n%s", err, units[0].Text, out)
	}
	dumped := regexp.MustCompile(`Command Line: (.*)`).FindStringSubmatch(string(out))
	if dumped == nil {
		t.Fatalf("no command in\n%s", out)
	}
	// The dump quotes each word anew. "$$" is still doubled: systemd undoes that as it starts the command.
	unquote := strings.NewReplacer(`\$\$`, "$", `\$`, "<expanded>", `\\`, `\`, `\"`, `"`, "\\`", "`", `"`, "")
	for _, word := range regexp.MustCompile(`"(?:\\.|[^"])*"|\S+`).FindAllString(dumped[1], -1) {
		words = append(words, unquote.Replace(word))
	}
	return words
}

func TestSystemdReadsBackEveryWord(t *testing.T) {
	need(t, "systemd-analyze")
	for words := range slices.Chunk(slices.Concat(awkwardWords()...), 70) { // systemd cuts a longer dump
		job := Job{Command: append([]string{"/bin/sh"}, words...), When: monday, Env: map[string]string{"CODEX_HOME": `/a "b" 100% $c\`}}
		expectWords(t, systemdWords(t, unitsFor(t, "systemd", job)), job.Command)
	}
}

func TestSystemdStartsAProgramAtAnyPath(t *testing.T) {
	need(t, "systemd-analyze")
	for _, name := range []string{"100% mine", `kim's "$bin\`} {
		program := t.TempDir() + "/" + name
		check(t, os.WriteFile(program, []byte("#!/bin/sh\nprintf %s \"$1\"\n"), 0o700)) //nolint:gosec // It has to run.
		words := systemdWords(t, unitsFor(t, "systemd", Job{Command: []string{program, "50% $off"}, When: monday}))
		out, err := run(t.Context(), "", words[0], words[1:]...)
		check(t, err)
		expectWords(t, []string{out}, []string{"50% $off"})
	}
}

func TestWhatCannotStayTextIsRefused(t *testing.T) {
	refused := func(name string, job Job) {
		scheduler, err := New(t.Context(), name, Account{})
		check(t, err)
		if units, err := scheduler.Units(job); err == nil {
			t.Errorf("%s took %+q as %s", name, job.Command, units[0].Text)
		}
	}
	for _, name := range Names {
		for _, word := range []string{"a\nb", "a\rb", "a\x00", "\x1b[2J", "\xff", "\uffff"} {
			refused(name, Job{Command: []string{"/bin/x", word}})
			refused(name, Job{Command: []string{"/bin/x"}, Env: map[string]string{"PATH": word}})
		}
	}
	refused("cron", Job{Command: []string{"/bin/x", strings.Repeat("a", cronLimit)}})
	refused("schtasks", Job{Command: []string{`C:\%TEMP%\x.exe`}})
}
