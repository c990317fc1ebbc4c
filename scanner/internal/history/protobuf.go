package history

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// FieldNumber names a field of a message.
type FieldNumber = protowire.Number

// Message is protobuf wire format, read without a schema.
type Message []byte

// Field is one field of a message: a number or, if it has a length, bytes.
type Field struct {
	number FieldNumber
	Value  uint64
	Bytes  Message
}

// fieldHeader parses a field up to its bytes, and says how many of those follow. size is 0 if it is malformed.
func fieldHeader(data []byte) (f Field, size int, length uint64) {
	number, kind, n := protowire.ConsumeTag(data)
	if n < 0 || !number.IsValid() {
		return Field{}, 0, 0
	}
	f.number = number
	m := -1
	switch kind {
	case protowire.VarintType:
		f.Value, m = protowire.ConsumeVarint(data[n:])
	case protowire.BytesType:
		length, m = protowire.ConsumeVarint(data[n:])
	case protowire.Fixed32Type, protowire.Fixed64Type:
		m = protowire.ConsumeFieldValue(number, kind, data[n:])
	}
	if m < 0 {
		return Field{}, 0, 0
	}
	return f, n + m, length
}

// next splits off the first field.
func (m Message) next() (f Field, rest Message, ok bool) {
	f, size, length := fieldHeader(m)
	if rest = m[size:]; size == 0 || length > uint64(len(rest)) {
		return Field{}, nil, false
	}
	f.Bytes = rest[:length]
	return f, rest[length:], true
}

// fields yields the fields up to the first malformed one.
func (m Message) fields() iter.Seq[Field] {
	return func(yield func(Field) bool) {
		for f, rest, ok := m.next(); ok && yield(f); {
			f, rest, ok = rest.next()
		}
	}
}

func (m Message) isValid() bool {
	ok := true
	for ok && len(m) > 0 {
		_, m, ok = m.next()
	}
	return ok
}

// All returns each value of a repeated field.
func (m Message) All(number FieldNumber) (values []Message) {
	for f := range m.fields() {
		if f.number == number {
			values = append(values, f.Bytes)
		}
	}
	return values
}

// At follows a path of field numbers, taking the first of each. A missing field is zero.
func (m Message) At(path ...FieldNumber) Field {
	for f := range m.fields() {
		if f.number != path[0] {
			continue
		}
		if len(path) == 1 {
			return f
		}
		return f.Bytes.At(path[1:]...)
	}
	return Field{}
}

// Text is At for a string.
func (m Message) Text(path ...FieldNumber) string { return string(m.At(path...).Bytes) }
