package secrets

import (
	"bytes"
	"regexp"
	"strings"

	"agy-audit/internal/lazy"
)

// tool is a family of programs that take a password by position, or after a flag that does not say so.
// Flags such as --password need no entry, since they are telling names.
type tool struct {
	// names are how the programs' names start.
	names []string
	// lead matches the arguments, from the end of the name to the start of the password.
	lead func() *regexp.Regexp
	// needs is a part of every lead. It spares the regex the places where a program is only spoken of.
	needs string
}

func flagged(names, flag string) tool { return positional(names, " -", `^.*?\s`+flag) }

func positional(names, needs, lead string) tool {
	return tool{strings.Split(names, ","), lazy.Regexp(`(?s)` + lead), needs}
}

var tools = []tool{
	flagged("mysql,mariadb,7z ,7za ,unrar ", `-p`),
	flagged("sshpass", `-p\s*`),
	flagged("mongo,cqlsh,cypher-shell,twine ,iscsiadm,rabbitmqadmin,evil-winrm,psexec", `-p\s+`),
	positional("docker ,podman ,nerdctl ,buildah ,skopeo ,helm ,oras ,az login,oc login,cf login", "login", `^.*?\s-p[\s=]+`),
	flagged("redis-cli,valkey-cli,keydb-cli,redis-benchmark", `-a\s+`),
	flagged("sqlcmd,osql ,isql ,bcp ,mosquitto_,ipmitool,zip ,unzip ", `-P\s*`), //nolint:misspell // It is the program's name.
	flagged("ldapsearch,ldapadd,ldapmodify,ldapdelete,ldapwhoami,ldappasswd,security add-", `-w\s*`),
	flagged("snmpwalk,snmpget,snmpset,snmpbulk", `-[AXc]\s+`),
	positional("bundle config", ":", `^\s+config\s.*?\s["']?[\w.@-]+:`),
	flagged("ssh-keygen", `-N\s+`),
	flagged("openssl ", `-k\s+`),
	flagged("smbclient,rpcclient", `-U\s*["']?[^\s%]+%`),
	flagged("http ,https ,xh ", `-a\s+["']?[^\s:]+:`),
	flagged("lftp ", `-u\s*["']?[^\s,]+,`),
	positional("xfreerdp", "/p:", `^.*?\s/p:`),
	positional("htpasswd", " -", `^\s+-\w*b\w*\s+\S+\s+\S+\s+`),
	positional("sqlplus,expdp ,impdp ", "/", `^\s+(?:-\w+\s+)*\w+/`),
	positional("rabbitmqctl", "_", `^\s+(?:add_user|change_password)\s+\S+\s+`),
	positional("AUTH default", "", `^ default `),
	flagged("nuget push,choco push,choco apikey", `-k\s+`),
	positional("nuget setApiKey,nuget setapikey", "", `^\s+\w+\s+`),
	positional("vault login,bao login,wandb login,cargo login", "", `^\s+login\s+`),
	positional("mc alias set", "", `^\s+alias set\s+\S+\s+\S+\s+\S+\s+`),
	positional("net use", "", `^\s+(?:user\s+\S+|use\s.*?/user:\S+)\s+`),
}

var (
	programChars = charsOf(letters + digits + "_.-")
	// stdinReaders take a password from the command before them, which piped matches.
	stdinReaders = []string{"--password-stdin", "sudo -s", "chpasswd", "--with-token", "secret put", "secret set", "secret create", "secrets create", "env add"}
	piped        = lazy.Regexp(`(?:echo|printf)(?: -n| ["']%s["'])? (["']?\w+:)?(\S+) ?\| ?(?:sudo |npx )?([\w-]*)[^|]*$`)
)

func commandKeywords() (keywords []string) {
	for _, t := range tools {
		keywords = append(keywords, t.names...)
	}
	return append(keywords, stdinReaders...)
}

// readCommand reads the password in the command that a keyword names.
func readCommand(text []byte, keyword span) reading {
	if splitsWord(text, keyword.start) {
		return reading{}
	}
	for _, t := range tools {
		for _, name := range t.names {
			if len(name) == keyword.len() && hasAt(text, keyword.start, name) {
				return t.read(text, span{keyword.start, programChars.after(text, keyword.start, keyword.end+longestName)})
			}
		}
	}
	return readPiped(text, keyword)
}

func (t tool) read(text []byte, program span) reading {
	arguments := text[program.end:commandEnd(text, program.end)]
	if !hasAt(arguments, 0, " ") || !bytes.Contains(arguments, []byte(t.needs)) {
		return reading{}
	}
	lead := t.lead().Find(arguments)
	if lead == nil {
		return reading{}
	}
	value := literalAt(text, program.end+len(lead))
	if at := bytes.LastIndexByte(value.in(text), '@'); t.needs == "/" && !value.quoted && at > 0 {
		value.end = value.start + at // Oracle's user/password@service
	}
	return passwordOf(text, value.span, program.in(text))
}

// commandEnd returns where the command ends that goes on at an offset, with its continued lines.
func commandEnd(text []byte, at int) int {
	const longest = 400
	limit := min(len(text), at+longest)
	for ; at < limit; at++ {
		if text[at] == '\n' && text[at-1] != '\\' || text[at] == ' ' && (hasAt(text, at, " && ") || hasAt(text, at, " | ") || text[at-1] == ';') {
			break
		}
	}
	return at
}

// readPiped reads the password in "echo … | sudo -S".
func readPiped(text []byte, keyword span) reading {
	const reach = 200
	line := span{lineAround(text, keyword, reach).start, keyword.end}
	if bytes.IndexByte(line.in(text), '|') < 0 {
		return reading{}
	}
	groups := piped().FindSubmatchIndex(line.in(text))
	if groups == nil {
		return reading{}
	}
	program := text[line.start+groups[6] : line.start+groups[7]]
	if hasAt(text, keyword.start, "sudo") {
		program = []byte("sudo")
	}
	return passwordOf(text, literalAt(text[:line.start+groups[5]], line.start+groups[4]).span, program)
}

func passwordOf(text []byte, value span, program []byte) reading {
	password := value.in(text)
	// A flag may follow, or the ports that docker's other -p takes.
	if value.len() == 0 || password[0] == '-' || !isPassword(password, asData) && !isToken(password, asData) || isPhrase(password) && !upperChars[password[0]] && !isLongPassphrase(password) {
		return reading{}
	}
	return reading{span: value, weak: !isGenerated(password), label: Label{Command: variableName(program)}}
}

// readAWSSecret reads the 40 characters of base64 that stand nearest to an AWS key ID, after it or else before it.
func readAWSSecret(text []byte, keyword span) reading {
	const idLength, length, reach = 20, 40, 240
	id := span{keyword.start, alphanumeric.after(text, keyword.start, keyword.start+idLength+1)}
	if id.len() != idLength || splitsWord(text, id.start) || formOf(id.in(text)).lower > 0 {
		return reading{}
	}
	var found span
	for at := max(0, id.start-reach); at < min(len(text), id.end+reach) && found.start < id.end; at++ {
		run := span{at, blobChars.after(text, at, at+length+1)}
		isWhole := run.len() == length && (at == 0 || !base64Chars[text[at-1]]) && !hasAt(text, run.end, "=")
		if value := run.in(text); isWhole && formOf(value).upper > 3 && formOf(value).lower > 3 && isGenerated(value) {
			found = run
		}
		at = run.end
	}
	return reading{span: found}
}
