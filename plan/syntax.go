package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const smallestPlan = "{data: {path: table.csv, label: class}, learners: [multinomial-nb]}"

// document parses the one YAML document of a plan.
func document(path string, text []byte) (*yaml.Node, error) {
	// A byte-order mark says UTF-8 or UTF-16, and is dropped.
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text); err == nil {
		text = decoded
	}
	if json.Valid(text) {
		text = jsonAsYAML(text)
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var doc yaml.Node
		err := decoder.Decode(&doc)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, problemAt(path, 0, "the plan is empty; the smallest is %s", smallestPlan)
		case errors.Is(err, io.EOF):
			return root, unquote(path, root)
		case err != nil:
			return nil, syntaxProblem(path, text, err)
		case isNull(doc.Content[0]):
		case root != nil:
			return nil, problemAt(path, doc.Line, "a second document starts here: keep one plan to a file")
		case doc.Content[0].Kind != yaml.MappingNode:
			return nil, problemAt(path, doc.Line, "this is not a plan, which is a map such as %s", smallestPlan)
		default:
			root = doc.Content[0]
		}
	}
}

var curlyQuoted = regexp.MustCompile(`(?s)^[“”„‘’](?:(.*)[“”‘’]$)?`)

// unquote takes off the curly quotes that word processors put for straight ones, and which YAML takes for letters.
func unquote(path string, node *yaml.Node) error {
	if m := curlyQuoted.FindStringSubmatch(node.Value); m != nil && node.Style == 0 {
		if m[1] == "" {
			return problemAt(path, node.Line, curlyFix)
		}
		node.Value = m[1]
	}
	for _, inner := range node.Content {
		if err := unquote(path, inner); err != nil {
			return err
		}
	}
	return nil
}

const curlyFix = `this line has curly quotes, which YAML takes for letters: type straight ones, as in "title.*"`

var jsonString = regexp.MustCompile(`"(\\.|[^"\\])*"`)

// jsonAsYAML rewrites what YAML lacks of JSON, surrogate pairs and free tabs, on the same lines.
func jsonAsYAML(text []byte) []byte {
	return jsonString.ReplaceAllFunc(bytes.ReplaceAll(text, []byte("\t"), []byte(" ")), func(quoted []byte) []byte {
		var s string
		_ = json.Unmarshal(quoted, &s) // the whole text is valid
		return strconv.AppendQuote(nil, s)
	})
}

var (
	yamlError  = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	blockError = regexp.MustCompile(`expected (key|'-')`)
	flowError  = regexp.MustCompile(`expected (','|node|<document)`)
	// Habits that the parser reports obscurely, or on another line.
	pitfalls = []struct {
		cause, line *regexp.Regexp
		fix         string
	}{
		{regexp.MustCompile(`tab character|cannot start any token`), regexp.MustCompile(`^[ -]*\t`),
			"YAML cannot be indented with tabs: use spaces"},
		{regexp.MustCompile(`expected|mapping values`), regexp.MustCompile(`^[^#"']*[“„‘][^”’]*[][{}?:]`), curlyFix},
		{regexp.MustCompile(`cannot start any token`), regexp.MustCompile("^ *```"),
			"this line is a Markdown fence: remove it, and the one that closes it"},
		{regexp.MustCompile(`expected|mapping values`), regexp.MustCompile(`^\s*/[/*]|[,{] +// `),
			"a plan's comments start with #, not // or /*"},
		{regexp.MustCompile(`alphabetic or numeric|unknown anchor`), regexp.MustCompile(`^[^#"']*(: |- |\[|,) *\*`),
			`a pattern that starts with * needs quotes, as in "*.count"`},
		{regexp.MustCompile(`expected ',' or`), regexp.MustCompile(`^[^#"']*\[[^#"'\]]*[^\s#"'\[\],:{][\[?]`),
			`a pattern with [ or ? needs quotes, as in "pixel.[0-3]"`},
		{regexp.MustCompile(`escape|hexdecimal`), regexp.MustCompile(`^[^#]*"[^"]*\\`),
			`a backslash in double quotes starts an escape: write paths with / or in single quotes`},
		{regexp.MustCompile(`mapping values|expected (key|':')`), regexp.MustCompile(`^[^#"']*\x{a0}`),
			"this line has a no-break space, as text copied from a page may: type a plain one"},
	}
)

// syntaxProblem explains why a text does not parse. The YAML library gives a syntax error
// no type and no fields, so its wording is all there is to go by.
func syntaxProblem(path string, text []byte, err error) error {
	line := 0
	cause := err.Error()
	if m := yamlError.FindStringSubmatch(cause); m != nil {
		line, _ = strconv.Atoi(m[1])
		cause = m[2]
	}
	lines := strings.Split(string(text), "\n")
	for _, pitfall := range pitfalls {
		if !pitfall.cause.MatchString(cause) {
			continue
		}
		for n := range lines { // from the reported line on, then from the top
			if i := (max(0, line-1) + n) % len(lines); pitfall.line.MatchString(lines[i]) {
				return problemAt(path, i+1, "%s", pitfall.fix)
			}
		}
	}
	if strings.Contains(cause, "UTF-8") || strings.Contains(cause, "control characters") {
		return problemAt(path, 0, "this is not UTF-8 text: give the plan file, saved as UTF-8")
	}
	switch {
	case blockError.MatchString(cause):
		// The library names where the block starts. The culprit ends the shortest text that fails alike.
		line = sort.Search(len(lines), func(n int) bool {
			again := yaml.Unmarshal([]byte(strings.Join(lines[:n], "\n")), new(yaml.Node))
			return again != nil && again.Error() == err.Error()
		})
	case flowError.MatchString(cause):
		line++ // these alone count from 0
	}
	return problemAt(path, max(line, 1),
		"this is not valid YAML or JSON (%s): check the indentation, quotes and brackets from here on", cause)
}
