package manifest

import (
	"cmp"
	"strings"

	"agy-audit/internal/lazy"
)

var (
	gradleComment = lazy.Regexp(`(?m)^[ \t]*(?://.*|/\*(?s:.*?)\*/)`)
	// gradleLibrary is "group:artifact:version", or the same as named arguments.
	gradleLibrary = lazy.Regexp(`["']([a-z][\w.-]+)(?::|["'], *name *[:=] *["'])([A-Za-z][\w.-]*)(?:(?::|["'], *version *[:=] *["'])(\d[\w.-]*))?["':]`)
	gradleJava    = lazy.Regexp(`(?:JavaLanguageVersion\.of|jvmToolchain)\((\d+)\)`)
)

// parseGradle reads what a build script spells out. A version that it computes stays empty.
func parseGradle(text string) (*Manifest, error) {
	m := &Manifest{Dependencies: map[string]string{}}
	text = gradleComment().ReplaceAllString(text, "")
	for _, found := range gradleLibrary().FindAllStringSubmatch(text, -1) {
		m.add(found[1]+":"+found[2], found[3])
	}
	if found := gradleJava().FindStringSubmatch(text); found != nil {
		m.addJava(found[1])
	}
	return m, nil
}

// addJava writes Java 8 as 1.8, the lower of its two names, so that a text may use either.
func (m *Manifest) addJava(version string) {
	if version == "8" {
		version = "1.8"
	}
	if version != "" {
		m.add("java", version)
	}
}

// readVersionCatalog reads Gradle's libs.versions.toml.
func readVersionCatalog(m *Manifest, file map[string]any) {
	text := func(from map[string]any, key string) string { value, _ := from[key].(string); return value }
	for alias, value := range table(file, "libraries") {
		entry := table(value)
		name := cmp.Or(text(table(file, "libraries"), alias), text(entry, "module"), text(entry, "group")+":"+text(entry, "name"))
		version := cmp.Or(text(entry, "version"), text(table(file, "versions"), text(table(entry, "version"), "ref")))
		if parts := strings.Split(name, ":"); len(parts) > 2 {
			name, version = parts[0]+":"+parts[1], parts[2]
		}
		m.add(name, max(version, m.Dependencies[name])) // Two aliases may name one library, and a map has no order.
	}
}

func readPom(m *Manifest, root *element) {
	properties := root.child("properties")
	resolve := func(value string) string {
		if name, ok := strings.CutPrefix(value, "${"); ok {
			value = properties.child(strings.TrimSuffix(name, "}")).value()
		}
		if strings.Contains(value, "$") {
			return ""
		}
		return value
	}
	root.each(func(e *element) {
		if kind := e.XMLName.Local; kind == "dependency" || kind == "parent" || kind == "plugin" {
			m.add(e.child("groupId").value()+":"+e.child("artifactId").value(), resolve(e.child("version").value()))
		}
	})
	m.addJava(resolve(cmp.Or(properties.child("java.version").value(), properties.child("maven.compiler.release").value(),
		properties.child("maven.compiler.source").value())))
}

// Family returns the word by which people call a group:artifact, such as "room" for androidx.room:room-runtime, or "".
func Family(name string) string {
	const shortest = 4
	group, artifact, _ := strings.Cut(name, ":")
	if word, _, _ := strings.Cut(artifact, "-"); len(word) >= shortest && strings.Contains(group, word) {
		return word
	}
	return ""
}
