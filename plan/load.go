package plan

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Load reads a plan in YAML or JSON, checks all that can be checked without the data, and
// fills in the defaults. Any error is the plan's fault, and lists its problems one a line.
// Beside it comes what could be understood, or nil if that is nothing, for a caller that goes
// on to look for more problems. Such a plan cannot be run.
func Load(path string) (*Plan, error) {
	text, err := readFile(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read the plan %s: %w", path, pathErr.Err)
	} else if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if len(text) > maxBytes {
		return nil, fmt.Errorf("%s is over %d MiB, the limit for a plan: "+
			"is it the data? If it is a plan, name columns by patterns", path, maxBytes>>20)
	}
	return text, err
}

// Parse is Load for the text that a file at path would hold.
func Parse(path string, text []byte) (*Plan, error) { return parse(path, text, "") }

// UnderPaperDefaults returns the plan as if it said defaults: paper, unless it has that key.
func (p *Plan) UnderPaperDefaults() (*Plan, error) { return parse(p.file, p.text, PaperDefaults) }

func parse(path string, text []byte, defaults string) (*Plan, error) {
	root, err := document(path, text)
	if err != nil {
		return nil, err
	}
	p := &Plan{
		Name:     strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)),
		Split:    Split{Repeats: 1},
		Seed:     1,
		Defaults: defaults,
		file:     path,
		text:     text,
		lines:    map[string]int{},
		broken:   map[string]bool{},
	}
	l := &loader{Plan: p, uncomposed: map[*string]string{}, brokenWithin: map[string]bool{}}
	l.values = expandedSize(root, map[*yaml.Node]int{})
	if l.values <= maxValues {
		l.values = 0 // the decoder counts again, as an alias may point at a map around it
		l.decode("", root, reflect.ValueOf(p).Elem())
	}
	if l.values > maxValues {
		return nil, p.Errorf("", "the plan holds over %d values once its aliases are written out: "+
			"name columns by patterns", maxValues)
	}
	l.check()
	for _, key := range l.wrong {
		p.broken[key] = true
	}
	return p, join(l.problems)
}

// A loader fills in a plan and gathers its problems.
type loader struct {
	*Plan
	problems []*problem
	// wrong lists the keys that were decoded and then refused.
	wrong []string
	// brokenWithin marks the keys that could not be decoded, and every key around one.
	brokenWithin map[string]bool
	// values counts the keys and values so far, against maxValues.
	values int
	// uncomposed holds, as written, the texts whose accents were composed: a file may be named either way.
	uncomposed map[*string]string
	// noun is the oneof tag of the field that is being decoded.
	noun string
}

// failAt records that a key could not be decoded.
func (l *loader) failAt(line int, key, format string, args ...any) {
	l.broken[key] = true
	for around := key; around != ""; around = parent(around) {
		l.brokenWithin[around] = true
	}
	l.problems = append(l.problems, problemAt(l.file, line, format, args...))
}

// fail records a wrong value, unless that only echoes a failure to decode it.
func (l *loader) fail(key, format string, args ...any) {
	if l.Decoded(key) {
		l.problems = append(l.problems, problemAt(l.file, l.line(key), format, args...))
		l.wrong = append(l.wrong, key)
	}
}

// parent returns the key around a key, which is "" at the top.
func parent(key string) string { return key[:max(0, strings.LastIndexAny(key, ".["))] }

func child(key, name string) string {
	if key == "" {
		return name
	}
	return key + "." + name
}

func item(key string, i int) string { return fmt.Sprintf("%s[%d]", key, i) }
