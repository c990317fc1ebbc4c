package history

import (
	"iter"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

type fieldNumber = protowire.Number

// message is protobuf wire format, read without a schema.
type message []byte

// field is one field of a message: a number or, if it has a length, bytes.
type field struct {
	number fieldNumber
	value  uint64
	bytes  message
}

// fieldHeader parses a field up to its bytes, and says how many of those follow. size is 0 if it is malformed.
func fieldHeader(data []byte) (f field, size int, length uint64) {
	number, kind, n := protowire.ConsumeTag(data)
	if n < 0 || !number.IsValid() {
		return field{}, 0, 0
	}
	f.number = number
	m := -1
	switch kind {
	case protowire.VarintType:
		f.value, m = protowire.ConsumeVarint(data[n:])
	case protowire.BytesType:
		length, m = protowire.ConsumeVarint(data[n:])
	case protowire.Fixed32Type, protowire.Fixed64Type:
		m = protowire.ConsumeFieldValue(number, kind, data[n:])
	}
	if m < 0 {
		return field{}, 0, 0
	}
	return f, n + m, length
}

// next splits off the first field.
func (m message) next() (f field, rest message, ok bool) {
	f, size, length := fieldHeader(m)
	if rest = m[size:]; size == 0 || length > uint64(len(rest)) {
		return field{}, nil, false
	}
	f.bytes = rest[:length]
	return f, rest[length:], true
}

// fields yields the fields up to the first malformed one.
func (m message) fields() iter.Seq[field] {
	return func(yield func(field) bool) {
		for f, rest, ok := m.next(); ok && yield(f); {
			f, rest, ok = rest.next()
		}
	}
}

func (m message) isValid() bool {
	ok := true
	for ok && len(m) > 0 {
		_, m, ok = m.next()
	}
	return ok
}

// all returns each value of a repeated field.
func (m message) all(number fieldNumber) (values []message) {
	for f := range m.fields() {
		if f.number == number {
			values = append(values, f.bytes)
		}
	}
	return values
}

// at follows a path of field numbers, taking the first of each. A missing field is zero.
func (m message) at(path ...fieldNumber) field {
	for f := range m.fields() {
		if f.number != path[0] {
			continue
		}
		if len(path) == 1 {
			return f
		}
		return f.bytes.at(path[1:]...)
	}
	return field{}
}

func (m message) text(path ...fieldNumber) string { return string(m.at(path...).bytes) }

// time reads a google.protobuf.Timestamp.
func (m message) time(path ...fieldNumber) time.Time {
	stamp := m.at(path...).bytes
	return plausible(time.Unix(int64(stamp.at(1).value), int64(stamp.at(2).value))) //nolint:gosec // signed on the wire
}
