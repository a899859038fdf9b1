package plan

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"
)

// decode stores a node in the field at key. Unlike the library's decoder it notes the line
// of every key and takes a lone value for a list of one.
func (l *loader) decode(key string, node *yaml.Node, to reflect.Value) {
	l.values++
	if l.values > maxValues {
		return
	}
	node = resolve(node)
	switch to.Kind() {
	case reflect.Struct:
		l.decodeStruct(key, node, to)
	case reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		l.decode(key, node, to.Elem())
	case reflect.Map:
		for _, e := range l.entries(key, node) {
			l.decodeEntry(key, e, to)
		}
	case reflect.Slice:
		l.decodeList(key, node, to)
	case reflect.Interface:
		l.decodeAny(key, node, to)
	default:
		l.decodeScalar(key, node, to)
	}
}

// decodeAny stores a learner's parameter, which may be a map or a list of others.
func (l *loader) decodeAny(key string, node *yaml.Node, to reflect.Value) {
	const deepest = 20 // an alias may point at a map around it
	var value reflect.Value
	switch {
	case strings.Count(key, ".")+strings.Count(key, "[") > deepest:
		l.failAt(node.Line, key, "%.60s… is nested more than %d deep: flatten it", key, deepest)
		return
	case isNull(node):
		return
	case node.Kind == yaml.MappingNode:
		value = reflect.ValueOf(map[string]any{})
	case node.Kind == yaml.SequenceNode:
		value = reflect.ValueOf(new([]any)).Elem()
	default:
		l.decodeScalar(key, node, to)
		return
	}
	l.decode(key, node, value)
	to.Set(value)
}

func (l *loader) decodeScalar(key string, node *yaml.Node, to reflect.Value) {
	if text, ok := to.Addr().Interface().(*string); ok && !norm.NFC.IsNormalString(node.Value) {
		l.uncomposed[text] = node.Value
	}
	if want, ok := setScalar(node, to); !ok {
		l.failAt(node.Line, key, "%s must be %s, not %s", key, want, describe(node))
	} else if known := choices[l.noun]; known != nil {
		word := strings.ToLower(node.Value)
		i := slices.IndexFunc(known, func(k string) bool { return word == k || word == synonyms[k] })
		if i >= 0 {
			to.SetString(known[i])
		} else {
			to.SetZero()
			l.failAt(node.Line, key, "unknown %s %.60q: %s", l.noun, node.Value, Suggest(word, known))
		}
	}
}

func (l *loader) decodeStruct(key string, node *yaml.Node, to reflect.Value) {
	s := schemaOf(to.Type())
	if name, short := shorthands[to.Type()]; short && node.Kind == yaml.ScalarNode {
		l.decode(key, node, to.FieldByIndex(s.fields[name].Index))
		return
	}
	if node.Kind != yaml.MappingNode {
		l.failAt(node.Line, key, "%s must be a map with keys such as %s, not %s",
			key, strings.Join(s.names[:min(len(s.names), 2)], " and "), describe(node))
		return
	}
	for _, e := range l.entries(key, node) {
		field, known := s.fields[e.name]
		switch {
		case known && isNull(e.value):
		case known:
			l.lines[child(key, e.name)] = e.line
			l.noun = field.Tag.Get("oneof")
			l.decode(child(key, e.name), e.value, to.FieldByIndex(field.Index))
			l.noun = ""
		case s.rest != nil:
			l.decodeEntry(key, e, to.FieldByIndex(s.rest))
		default:
			l.unknownKey(key, e, s.names)
		}
	}
}

func (l *loader) decodeEntry(key string, e entry, to reflect.Value) {
	if to.IsNil() {
		to.Set(reflect.MakeMap(to.Type()))
	}
	value := reflect.New(to.Type().Elem()).Elem()
	l.lines[child(key, e.name)] = e.line
	l.decode(child(key, e.name), e.value, value)
	name := reflect.ValueOf(e.name)
	if to.Type().Key().Kind() == reflect.Int {
		position, err := strconv.Atoi(e.name)
		name = reflect.ValueOf(position)
		if err != nil || position < 1 {
			l.failAt(e.line, key, "%s takes columns by their position from 1, as in {3: age}, and not %.60q", key, e.name)
		}
	}
	to.SetMapIndex(name, value)
}

func (l *loader) decodeList(key string, node *yaml.Node, to reflect.Value) {
	items := listed(node)
	to.Set(reflect.MakeSlice(to.Type(), len(items), len(items)))
	for i, node := range items {
		l.lines[item(key, i)] = node.Line
		l.decode(item(key, i), node, to.Index(i))
	}
}

// unknownKey points to the key that was probably meant, here or in another section.
func (l *loader) unknownKey(key string, e entry, known []string) {
	meant, near := Nearest(e.name, known)
	meant = child(key, meant)
	fix := Suggest(e.name, known)
	if homes := homesOf(e.name, "", reflect.TypeFor[Plan]()); !near && len(homes) > 0 && homes[0] != key {
		meant, near = child(homes[0], e.name), true
		fix = "move it under " + strings.Join(homes, " or ")
		if homes[0] == "" {
			fix = "move it to the top level"
		}
	}
	// The key that was meant counts as broken, so that its absence is no second problem.
	if !near || l.Has(meant) {
		meant = child(key, e.name)
	}
	l.failAt(e.line, meant, "unknown key %.60q: %s", child(key, e.name), fix)
}

// An entry is one key of a map.
type entry struct {
	name  string
	line  int
	value *yaml.Node
}

// entries lists a map's own keys, then those that it merges in with "<<".
func (l *loader) entries(key string, node *yaml.Node) []entry {
	var entries []entry
	lines := map[string]int{}
	merged := map[*yaml.Node]bool{}
	for maps := []*yaml.Node{node}; len(maps) > 0 && l.values <= maxValues; maps = maps[1:] {
		from := resolve(maps[0])
		if merged[from] {
			continue
		}
		merged[from] = true
		if from.Kind != yaml.MappingNode {
			l.failAt(from.Line, key, "%s must be a map of keys and values, not %s", key, describe(from))
			continue
		}
		for pair := range slices.Chunk(from.Content, 2) {
			l.values++
			e := entry{norm.NFC.String(resolve(pair[0]).Value), pair[0].Line, resolve(pair[1])}
			switch first := lines[e.name]; {
			case len(e.name) > maxKey:
				l.failAt(e.line, key, "the key %.60q… is over %d bytes long: shorten it", e.name, maxKey)
			case pair[0].ShortTag() == "!!merge":
				maps = append(maps, listed(e.value)...)
				l.values += len(e.value.Content)
			case first == 0:
				lines[e.name] = e.line
				entries = append(entries, e)
			case from == node:
				l.failAt(e.line, child(key, e.name), "%s is already given on line %d: keep one of the two",
					child(key, e.name), first)
			}
		}
	}
	return entries
}

// setScalar stores a node in a plain field, or says what the field takes.
func setScalar(node *yaml.Node, to reflect.Value) (want string, ok bool) {
	given := node.Kind == yaml.ScalarNode && !isNull(node)
	number, err := strconv.ParseFloat(node.Value, 64)
	finite := given && err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
	if to.Type() == reflect.TypeFor[HeaderLine]() {
		line, err := strconv.Atoi(node.Value)
		none := slices.Contains([]string{"none", "false", "no"}, strings.ToLower(node.Value))
		if none {
			line = int(NoHeader)
		}
		to.SetInt(int64(line))
		return "the line of the columns' names, counted from 1, or none", none || err == nil && line > 0
	}
	switch to.Kind() {
	case reflect.String:
		// As written: a column may be called 007 or no. Accents are composed, as a table's are.
		to.SetString(norm.NFC.String(node.Value))
		return "a name", given && node.Value != ""
	case reflect.Bool:
		return "true or false", given && node.Decode(to.Addr().Interface()) == nil
	case reflect.Float64:
		to.SetFloat(number)
		return "a number such as 0.2", finite
	case reflect.Int64:
		duration, err := time.ParseDuration(strings.ReplaceAll(node.Value, " ", ""))
		to.SetInt(int64(duration))
		return "a length of time such as 90s, 10m or 1h30m", err == nil && duration > 0
	case reflect.Int, reflect.Uint64:
		// Decimal even after a leading zero, and 5.0 is how some programs write 5.
		whole, err := strconv.ParseUint(strings.TrimSuffix(node.Value, ".0"), 10, 64)
		if to.Kind() == reflect.Int {
			whole = min(whole, math.MaxInt32)
		}
		to.Set(reflect.ValueOf(whole).Convert(to.Type()))
		return "a whole number, 0 or more", given && err == nil
	}
	var value any = node.Value
	switch tag := node.ShortTag(); {
	case tag == "!!bool":
		value = strings.EqualFold(node.Value, "true")
	case tag == "!!int" || tag == "!!float" || finite: // quoted too, as for any other key
		value = number
		given = finite
	}
	to.Set(reflect.ValueOf(value))
	return "a finite number, a word, true or false", given
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func listed(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func describe(node *yaml.Node) string {
	switch {
	case node.Kind == yaml.MappingNode:
		return "a map"
	case node.Kind == yaml.SequenceNode:
		return "a list"
	case isNull(node) || node.Value == "":
		return "empty"
	}
	return fmt.Sprintf("%.60q", node.Value)
}
