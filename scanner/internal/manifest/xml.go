package manifest

import (
	"cmp"
	"encoding/xml"
	"io"
	"strings"

	"agy-audit/internal/lazy"
)

// element is any XML element. Its methods take nil for one that is not there.
type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []*element `xml:",any"`
}

func elements(read func(m *Manifest, root *element)) func(string) (*Manifest, error) {
	return func(text string) (*Manifest, error) {
		decoder := xml.NewDecoder(strings.NewReader(text))
		decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
		var root element
		if decoder.Decode(&root) != nil {
			return nil, errSyntax
		}
		m := &Manifest{Dependencies: map[string]string{}}
		read(m, &root)
		return m, nil
	}
}

func (e *element) each(visit func(*element)) {
	visit(e)
	for _, child := range e.Children {
		child.each(visit)
	}
}

func (e *element) child(name string) *element {
	for i := 0; e != nil && i < len(e.Children); i++ {
		if e.Children[i].XMLName.Local == name {
			return e.Children[i]
		}
	}
	return nil
}

func (e *element) value() string {
	if e == nil {
		return ""
	}
	return strings.TrimSpace(e.Text)
}

func (e *element) attribute(name string) string {
	for _, attribute := range e.Attributes {
		if strings.EqualFold(attribute.Name.Local, name) {
			return attribute.Value
		}
	}
	return ""
}

var targetFramework = lazy.Regexp(`\bnet(\d+\.\d+)`)

// readDotNet reads a project, the props files that projects share, and packages.config.
func readDotNet(m *Manifest, root *element) {
	root.each(func(e *element) {
		switch e.XMLName.Local {
		case "PackageReference", "PackageVersion", "GlobalPackageReference", "package":
			version := strings.Trim(cmp.Or(e.attribute("version"), e.child("Version").value()), "[]")
			if strings.ContainsAny(version, "$,") {
				version = ""
			}
			if name := cmp.Or(e.attribute("include"), e.attribute("id")); name != "" {
				m.add(name, version)
			}
		case "TargetFramework", "TargetFrameworks":
			var versions []string
			for _, found := range targetFramework().FindAllStringSubmatch(e.Text, -1) {
				versions = append(versions, found[1])
			}
			if versions != nil {
				m.add(".NET", strings.Join(versions, " || "))
			}
		}
	})
}
