package personal

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"agy-audit/internal/lazy"
)

const (
	shortestPhone = 9
	// fewestContacts is the least that is masked as a list. The policy may ask for more.
	fewestContacts = 3
	// widestGap is the number of lines by which two entries of one list may be apart.
	widestGap = 5
)

var (
	emailShape = newShape(`\b[A-Za-z\d][\w.+-]{0,63}@(?:[A-Za-z\d-]+\.)+[A-Za-z]{2,}\b:?`, capitals+strings.ToLower(capitals)+digits+"_.+-@:", 6, 1, "@")
	phoneShape = newShape(`(?:\+\d{1,3}[ .-]?(?:\(\d{1,4}\)[ .-]?)?|\(\d{3}\) ?|\b)\d{1,4}(?:[ .-]?\d{2,4}){1,4}\b`, digits+" .-+()", shortestPhone, shortestPhone, digits)
	// phoneForm is how phone numbers are written, as other numbers are not: with a
	// country code, in North American groups, or with a trunk zero and a word to say so.
	phoneForm  = lazy.Regexp(`^(?:\+\d|\(\d{3}\)|\d{3}[.-]\d{3}[.-]\d{4}$)`)
	phoneWords = lazy.Regexp(`(?i)phone|\b(?:tel|mobile|cell|whatsapp|zalo)\b|sđt|điện thoại|电话|手机|@`)

	// notAPerson matches the addresses of roles, machines and examples, git remotes, and file names such as logo@2x.png.
	notAPerson = lazy.Regexp(`(?i)^(?:no-?reply|support|help|info|hello|contact|sales|billing|security|privacy|legal|abuse|press|team|ops|dev|devops|oncall|alerts?|admin|root|git|bot|ci|postmaster|webmaster|test\w*|demo|user\d*|you|me|name|someone|email|foo|bar|(?:john|jane)(?:[._]?doe)?|alice|bob)(?:[+-][^@]*)?@` +
		`|[@.](?:example|test|acme|company|yourcompany|mycompany|domain|yourdomain|email|contoso|noreply|gserviceaccount|localhost)\.` +
		`|\.(?:example|test|invalid|local|localhost|internal|png|jpe?g|svg|webp|js|json|md|service)$|:$`)
	// staffWords introduce people who are listed to be reached about the project.
	staffWords = lazy.Regexp(`(?i)maintain|\b(?:co-?)?author|contributor|committer|reviewer|\b(?:code)?owners?\b|\bteam\b|on-?call|escalat|signed-off|\bleads?:|security`)
	// clientWords outweigh them.
	clientWords = lazy.Regexp(`(?i)customer|client|patient|subscriber|guest|student|applicant|khách|客户`)
)

// contactList gathers the entries of the list that is being read.
type contactList struct {
	emails, phones map[string]bool
	parts          []Part
	lastLine       int
}

// add takes the entries of a line. If they start a new list, the last one is appended to found.
func (c *contactList) add(l *line, found []Match) []Match {
	emails, phones := findEmails(l), findPhones(l)
	if len(emails)+len(phones) == 0 || l.says(sampleWords()) || l.says(staffWords()) && !l.says(clientWords()) {
		return found
	}
	if c.parts == nil || l.number-c.lastLine > widestGap {
		found = c.close(found)
		*c = contactList{emails: map[string]bool{}, phones: map[string]bool{}}
	}
	c.lastLine = l.number
	for _, bounds := range emails {
		c.emails[strings.ToLower(string(l.text[bounds[0]:bounds[1]]))] = true
		c.parts = append(c.parts, l.part(bounds))
	}
	for _, bounds := range phones {
		c.phones[compact(l.text[bounds[0]:bounds[1]])] = true
		c.parts = append(c.parts, l.part(bounds))
	}
	return found
}

// close appends the list to found, if it is long enough to be one.
func (c *contactList) close(found []Match) []Match {
	if max(len(c.emails), len(c.phones)) < fewestContacts {
		return found
	}
	slices.SortFunc(c.parts, func(a, b Part) int { return cmp.Compare(a.Start, b.Start) })
	return append(found, Match{Kind: "contacts", Emails: len(c.emails), Phones: len(c.phones), Parts: c.parts})
}

func findEmails(l *line) [][]int {
	scheme := bytes.Index(l.text, []byte("://"))
	return slices.DeleteFunc(emailShape.findAll(l.text), func(bounds []int) bool {
		// After a colon or a slash it is a login in a URL, or a path.
		inURL := bounds[0] > 0 && strings.IndexByte(":/", l.text[bounds[0]-1]) >= 0 && scheme >= 0 && scheme+len("://") <= bounds[0]
		return inURL || notAPerson().Match(l.text[bounds[0]:bounds[1]])
	})
}

func findPhones(l *line) [][]int {
	const longestPhone = 15
	return slices.DeleteFunc(phoneShape.findAll(l.text), func(bounds []int) bool {
		written := l.text[bounds[0]:bounds[1]]
		number := compact(written)
		if len(number) < shortestPhone || len(number) > longestPhone || isRegular(number) || strings.Contains(number, "555") {
			return true
		}
		return !phoneForm().Match(written) && (written[0] != '0' || !l.says(phoneWords()))
	})
}
