// Package advice holds errors that tell a user which setting to change. They keep the setting as a
// value, so that each command can name it as its user would type it: as a key of a plan, or as a flag.
package advice

import (
	"cmp"
	"fmt"
	"strings"
)

// A Setting is a key of a plan's data section, perhaps with a value to give it.
type Setting struct {
	// Section is where the plan holds the key, such as data.files[1]. Empty means data.
	Section string
	Name    string
	// Value is nil, a List, an Entry, or a scalar. Strings are shown as they are, so callers quote them.
	Value any
}

// A List is the value of a setting such as missing.
type List []string

// An Entry is one pair of a setting that is a map, such as types.
type Entry struct{ Key, Value any }

// Key names a setting, and suggests no value.
func Key(name string) Setting { return Setting{Name: name} }

// Set suggests a value for a setting.
func Set(name string, value any) Setting { return Setting{Name: name, Value: value} }

// String words the setting as a plan has it.
func (s Setting) String() string {
	key := cmp.Or(s.Section, "data") + "." + s.Name
	switch value := s.Value.(type) {
	case nil:
		return key
	case List:
		return fmt.Sprintf("%s: [%s]", key, strings.Join(value, ", "))
	case Entry:
		return fmt.Sprintf("%s: {%v: %v}", key, value.Key, value.Value)
	}
	return fmt.Sprintf("%s: %v", key, s.Value)
}

// Flag words the setting as the flag of the same name.
func (s Setting) Flag() string {
	flag := "--" + s.Name
	switch value := s.Value.(type) {
	case nil:
		return flag
	case List:
		return flag + " " + strings.Join(value, " "+flag+" ")
	case Entry:
		return fmt.Sprintf("%s %v=%v", flag, value.Key, value.Value)
	}
	return fmt.Sprintf("%s %v", flag, s.Value)
}
