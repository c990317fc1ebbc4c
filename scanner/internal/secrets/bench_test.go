package secrets

import (
	"strings"
	"testing"
)

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := Load(""); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkAwkwardRecord times the 5 MB records that cost a secret scanner most.
func BenchmarkAwkwardRecord(b *testing.B) {
	random := newMaker("awkward")
	repeated := func(text string) func() string { return func() string { return text } }
	for _, record := range []struct {
		name string
		part func() string
	}{
		{"image", func() string { return random.text(letters+digits+"+/", 4000) }},
		{"one-word", func() string { return random.mixed(4000) }},
		{"lock-file", func() string { return `"integrity": "sha512-` + random.text(letters+digits+"+/", 86) + "==\",\n" }},
		{"certificates", func() string { return lines(random.pem("CERTIFICATE", 20)...) + "\n" }},
		{"key-repeated", repeated("key")},
		{"assignment-repeated", repeated("key=")},
		{"password-repeated", repeated("password=")},
		{"sentence-repeated", repeated("the password is 1 login a / 2 ")},
		{"command-repeated", repeated("mysql -u ")},
		{"url-repeated", repeated("://a:b@")},
		{"curl-header-repeated", repeated("curl -H ")},
		{"at-repeated", repeated("@a/b ")},
		{"email-repeated", repeated("/a@b.de ")},
		{"numbers", func() string { return random.text(digits, 9) + " " }},
		{"cards", func() string { return "4" + random.text(digits, 15) + ", " }},
		{"phones", func() string { return "0" + random.text(digits, 9) + ", " }},
		{"key-headers", repeated("-----BEGIN RSA PRIVATE KEY----- ")},
		{"prose", repeated("Always use the API client for access to a key store, and keep v2 of auth in mind.\n")},
		{"curl-repeated", repeated("curl ")},
		{"backslashes", repeated(`\`)},
		{"one-secret-repeated", repeated("token=" + random.github() + "\n")},
		{"distinct-secrets", func() string { return "token=" + random.github() + "\n" }},
		{"generic-pairs", func() string { return `\"key\":\"` + random.mixed(24) + `\",` }},
	} {
		b.Run(record.name, func(b *testing.B) {
			var text strings.Builder
			for text.Len() < 5e6 {
				text.WriteString(record.part())
			}
			masker, err := NewMasker("")
			if err != nil {
				b.Fatal(err)
			}
			b.SetBytes(int64(text.Len()))
			for b.Loop() {
				masker.Mask("a.md", text.String())
			}
		})
	}
}
