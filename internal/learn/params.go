package learn

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
)

// A ParamError says what is wrong with one key of a learner.
type ParamError struct {
	Param   string
	Problem string
	// Known lists the valid names, if the problem is an unknown one.
	Known []string
}

func (e *ParamError) Error() string { return e.Problem }

// A param is one setting of a learner type.
type param struct {
	// fallback is nil for a parameter that is absent unless it is given.
	fallback any
	// expects completes the sentence "… must be".
	expects string
	// schema says the same to an editor, in JSON Schema.
	schema schema
	// parse returns the value as JSON would decode it, and whether it is valid.
	parse func(any) (any, bool)
}

type schema = map[string]any

// ParamSchemas returns the JSON Schema of each parameter of a type of learner.
func ParamSchemas(typ string) map[string]any {
	schemas := map[string]any{}
	for name, p := range kinds[typ].allParams() {
		described := merged(p.schema, schema{"description": "Takes " + p.expects + "."})
		if p.fallback != nil {
			described["default"] = p.fallback
		}
		schemas[name] = described
	}
	return schemas
}

// settings are parameters that have been resolved, and so have the right types.
type settings map[string]any

func (s settings) number(name string) float64 { return s[name].(float64) }

func (s settings) count(name string) int { return int(s.number(name)) }

func (s settings) flag(name string) bool { return s[name].(bool) }

func (s settings) word(name string) string { return s[name].(string) }

// count is a whole number from 1 to most.
func count(fallback, most int) param {
	expects := fmt.Sprintf("a whole number from 1 to %d", most)
	bounds := schema{"type": "integer", "minimum": 1, "maximum": most}
	return param{float64(fallback), expects, bounds, func(given any) (any, bool) {
		x, ok := asNumber(given)
		return x, ok && x >= 1 && x <= float64(most) && x == math.Floor(x)
	}}
}

func flag(fallback bool) param {
	return param{fallback, "true or false", schema{"type": "boolean"}, func(given any) (any, bool) {
		_, ok := given.(bool)
		return given, ok
	}}
}

func oneOf(fallback string, words ...string) param {
	return param{fallback, "one of " + strings.Join(words, ", "), schema{"enum": words}, func(given any) (any, bool) {
		word, ok := given.(string)
		return word, ok && slices.Contains(words, word)
	}}
}

func positive(fallback float64) param {
	return param{fallback, "a number above 0", above(0), func(given any) (any, bool) {
		x, ok := asNumber(given)
		return x, ok && x > 0
	}}
}

func fraction(fallback float64) param {
	bounds := merged(above(0), schema{"maximum": 1})
	return param{fallback, "a number above 0, and 1 at most", bounds, func(given any) (any, bool) {
		x, ok := asNumber(given)
		return x, ok && x > 0 && x <= 1
	}}
}

func atLeastZero(fallback float64) param {
	return param{fallback, "a number, 0 or more", schema{"type": "number", "minimum": 0}, func(given any) (any, bool) {
		x, ok := asNumber(given)
		return x, ok && x >= 0
	}}
}

func share(fallback float64) param {
	within := schema{"type": "number", "minimum": 0, "maximum": 1}
	return param{fallback, "a number from 0 to 1", within, func(given any) (any, bool) {
		x, ok := asNumber(given)
		return x, ok && x >= 0 && x <= 1
	}}
}

func aboveOne(fallback float64) param {
	return param{fallback, "a number above 1", above(1), func(given any) (any, bool) {
		x, ok := asNumber(given)
		return x, ok && x > 1
	}}
}

func above(low int) schema { return schema{"type": "number", "exclusiveMinimum": low} }

func asNumber(given any) (float64, bool) {
	v := reflect.ValueOf(given)
	if !v.CanInt() && !v.CanUint() && !v.CanFloat() {
		return 0, false
	}
	x := v.Convert(reflect.TypeFor[float64]()).Float()
	return x, !math.IsInf(x, 0) && !math.IsNaN(x)
}

func resolveParams(typ string, params map[string]param, given map[string]any) (settings, error) {
	resolved := settings{}
	for name, p := range params {
		if p.fallback != nil {
			resolved[name] = p.fallback
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		p, known := params[name]
		if !known {
			problem := fmt.Sprintf("%s has no parameter %q", typ, name)
			return nil, &ParamError{Param: name, Problem: problem, Known: slices.Sorted(maps.Keys(params))}
		}
		value, ok := p.parse(given[name])
		if !ok {
			problem := fmt.Sprintf("%s must be %s, not %v", name, p.expects, given[name])
			return nil, &ParamError{Param: name, Problem: problem}
		}
		resolved[name] = value
	}
	return resolved, nil
}
