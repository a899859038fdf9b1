package tablefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"unicode/utf8"
)

// These functions cut JSON into values without decoding them, so that each column can be parsed
// on its own thread and a skipped one not at all. Unlike encoding/json they let through the NaN
// and Infinity that Python writes.

var errJSON = errors.New("malformed JSON")

func trimJSONSpace(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t' || text[0] == '\r') {
		text = text[1:]
	}
	return text
}

// stringLength returns the length of the string that starts text, or 0 if it has no end.
func stringLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return 0
}

// cutValue splits off the value that starts text. It is empty if there is none.
func cutValue(text []byte) (value, rest []byte) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			n := stringLength(text[i:])
			if n == 0 {
				return nil, nil
			}
			i += n - 1
		case '{', '[':
			depth++
			continue
		case '}', ']':
			if depth == 0 {
				return text[:i], text[i:]
			}
			depth--
		case ',', ':', ' ', '\t', '\r':
			if depth == 0 {
				return text[:i], trimJSONSpace(text[i:])
			}
		default:
			continue
		}
		if depth == 0 {
			return text[:i+1], trimJSONSpace(text[i+1:])
		}
	}
	return nil, nil
}

// nestsDeeper reports whether a value has more than so many levels of brackets.
func nestsDeeper(value []byte, levels int) bool {
	if bytes.Count(value, []byte("{"))+bytes.Count(value, []byte("[")) <= levels {
		return false
	}
	for i := 0; i < len(value) && levels >= 0; i++ {
		switch value[i] {
		case '"':
			i += max(stringLength(value[i:])-1, 0)
		case '{', '[':
			levels--
		case '}', ']':
			levels++
		}
	}
	return levels < 0
}

// eachMember calls use on each key and value of an object, or on each item of an array with a nil key.
func eachMember(text []byte, use func(key, value []byte) error) error {
	isObject, closer := text[0] == '{', text[0]+2 // in ASCII, } and ] come two after { and [
	text = trimJSONSpace(text[1:])
	for first := true; len(text) > 0; first = false {
		if text[0] == closer && len(trimJSONSpace(text[1:])) == 0 {
			return nil
		}
		if !first {
			if text[0] != ',' {
				break
			}
			text = trimJSONSpace(text[1:])
		}
		var key, value []byte
		if isObject {
			var ok bool
			key, text = cutValue(text)
			key, ok = jsonString(key)
			if !ok || len(text) == 0 || text[0] != ':' {
				break
			}
			text = trimJSONSpace(text[1:])
		}
		value, text = cutValue(text)
		if len(value) == 0 {
			break
		}
		if err := use(key, value); err != nil {
			return err
		}
	}
	return errJSON
}

// jsonString decodes a value if it is a string. Bytes that are not UTF-8 are left for finish to find.
func jsonString(value []byte) ([]byte, bool) {
	if len(value) < 2 || value[0] != '"' {
		return nil, false
	}
	if bytes.IndexByte(value, '\\') < 0 || !utf8.Valid(value) {
		return value[1 : len(value)-1], true
	}
	var text string
	err := json.Unmarshal(value, &text)
	return []byte(text), err == nil
}
