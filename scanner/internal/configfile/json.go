package configfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/tidwall/jsonc"
)

func parseJSON(text string, comments, commas bool) (*Node, *Fault) {
	plain := jsonc.ToJSON([]byte(text)) // it blanks what it removes, so offsets hold
	if err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(plain, new(json.RawMessage))); ok {
		if len(bytes.TrimSpace(plain)) == 0 && comments {
			return nil, nil
		}
		return nil, syntaxFault("JSON", text, min(int(err.Offset), len(text))-1, err.Error())
	}
	return ValidJSON(string(plain)), firstLiberty(text, plain, comments, commas)
}

// ValidJSON builds the tree of a text that is known to be valid.
func ValidJSON(text string) *Node {
	reader := jsonReader{json.NewDecoder(strings.NewReader(text)), text}
	reader.UseNumber()
	return reader.value()
}

// firstLiberty finds the first comment or trailing comma that is not allowed.
func firstLiberty(text string, plain []byte, comments, commas bool) *Fault {
	for i := 0; i < min(len(text), len(plain)); i++ {
		switch {
		case text[i] == plain[i]:
		case text[i] == ',' && !commas:
			return &Fault{Cause: "trailing-comma", Offset: i, Detail: "it is not valid JSON (a comma follows the last item)"}
		case text[i] == '/' && !comments:
			return &Fault{Cause: "comment", Offset: i, Detail: "it is not valid JSON (it has a comment)"}
		case strings.HasPrefix(text[i:], "/*"):
			comment, _, _ := strings.Cut(text[i+2:], "*/")
			i += len(comment) + 3
		case text[i] == '/':
			comment, _, _ := strings.Cut(text[i:], "\n")
			i += len(comment)
		}
	}
	return nil
}

type jsonReader struct {
	*json.Decoder
	text string
}

// next returns a token and where it starts.
func (r jsonReader) next() (json.Token, int) {
	rest := strings.TrimLeft(r.text[r.InputOffset():], " \t\r\n,:")
	token, _ := r.Token()
	return token, len(r.text) - len(rest)
}

func (r jsonReader) value() *Node {
	token, offset := r.next()
	node := &Node{Type: Null, Offset: offset}
	switch token := token.(type) {
	case string:
		node.Type, node.Text = String, token
	case json.Number:
		node.Type, node.Text = Number, token.String()
	case bool:
		node.Type, node.Text = Boolean, strconv.FormatBool(token)
	case json.Delim:
		if node.Type = List; token == '{' {
			node.Type = Object
		}
		for r.More() {
			node.add(r.item(node.Type))
		}
		r.next()
	}
	return node
}

func (r jsonReader) item(of Type) *Node {
	if of == List {
		return r.value()
	}
	key, item := r.value(), r.value()
	item.Key, item.Offset = key.Text, key.Offset
	return item
}
