package plan

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
)

// object is a piece of JSON Schema.
type object = map[string]any

// JSONSchema describes the plan to editors, in draft 7, ready for encoding/json. Learners gives,
// for each type of learner, the schema of each parameter. Rules that tie keys together are left to Load.
func JSONSchema(learners map[string]map[string]any) map[string]any {
	s := shape(reflect.TypeFor[Plan](), "")
	s["$schema"] = "http://json-schema.org/draft-07/schema#"
	s["title"] = "Tandem plan"
	s["required"] = []string{"data"}
	keys := s["properties"].(object)
	data := keys["data"].(object)
	data["oneOf"] = []object{requiring("label"), requiring("target")}
	data["anyOf"] = []object{requiring("path"), requiring("train"), requiring("files")}
	minGain := keys["search"].(object)["properties"].(object)["min_gain"].(object)
	delete(minGain, "maximum") // it may be an amount of the target
	types := object{"enum": slices.Sorted(maps.Keys(learners))}
	// A view's learner may be any name, but one that the plan lists must be a type.
	listed := keys["learners"].(object)
	listed["allOf"] = []object{ifText(types), {"items": ifText(types)}}
	s["definitions"] = object{"learner": learnerShape(learners, types)}
	return s
}

func requiring(key string) object { return object{"required": []string{key}} }

func ifText(then object) object { return object{"if": object{"type": "string"}, "then": then} }

func learnerShape(learners map[string]map[string]any, types object) object {
	s := structShape(reflect.TypeFor[Learner]())
	own := s["properties"].(object)
	maps.Copy(own["type"].(object), types)
	typeOrPlugin := object{"oneOf": []object{requiring("type"), requiring("plugin")}}
	rules := []object{{"if": object{"type": "object"}, "then": typeOrPlugin}}
	for _, typ := range slices.Sorted(maps.Keys(learners)) {
		params := object{"type": true, "name": true}
		maps.Copy(params, learners[typ])
		rules = append(rules, object{
			"if":   object{"required": []string{"type"}, "properties": object{"type": object{"const": typ}}},
			"then": object{"properties": params, "additionalProperties": false},
		})
	}
	s["allOf"] = rules
	return s
}

// shape describes the values that decode takes for a type. Noun is the field's oneof tag.
func shape(t reflect.Type, noun string) object {
	switch t {
	case reflect.TypeFor[Learner]():
		return object{"allOf": []object{{"$ref": "#/definitions/learner"}}}
	case reflect.TypeFor[HeaderLine]():
		return object{"anyOf": []object{{"type": "integer", "minimum": 1}, {"enum": []any{"none", false, nil}}}}
	case reflect.TypeFor[time.Duration]():
		return object{"type": orNull("string"), "pattern": `^( *[0-9.]+ *(ns|us|ms|s|m|h))+$`}
	}
	switch t.Kind() {
	case reflect.Struct:
		return structShape(t)
	case reflect.Pointer:
		return shape(t.Elem(), noun)
	case reflect.Slice: // a lone value stands for a list of one
		one := shape(t.Elem(), noun)
		return object{"if": object{"type": "array"}, "then": object{"items": one}, "else": one}
	case reflect.Map:
		return object{"type": orNull("object"), "additionalProperties": shape(t.Elem(), noun)}
	case reflect.Bool:
		return object{"type": orNull("boolean")}
	case reflect.Float64:
		return object{"type": orNull("number"), "minimum": 0}
	case reflect.Int, reflect.Uint64:
		return object{"type": orNull("integer"), "minimum": 0}
	}
	if noun == "" { // a column may be called 7 or true
		return object{"type": orNull("string", "number", "boolean")}
	}
	var words []any
	for _, word := range choices[noun] {
		words = append(words, word)
		if synonyms[word] != "" {
			words = append(words, synonyms[word])
		}
	}
	return object{"enum": append(words, nil)}
}

func structShape(t reflect.Type) object {
	keys := schemaOf(t)
	properties := object{}
	required := []string{}
	for _, name := range keys.names {
		field := keys.fields[name]
		s := shape(field.Type, field.Tag.Get("oneof"))
		s["description"] = field.Tag.Get("doc")
		if t == reflect.TypeFor[Split]() && field.Type.Kind() == reflect.Float64 { // a fraction of the rows
			s["maximum"] = 1
		}
		properties[name] = s
		if strings.HasSuffix(field.Tag.Get("yaml"), ",required") {
			required = append(required, name)
		}
	}
	s := object{
		"type": orNull("object"), "properties": properties, "required": required,
		"additionalProperties": keys.rest != nil,
	}
	if shorthands[t] != "" {
		s["type"] = orNull("object", "string")
	}
	return s
}

// orNull lets a key go without a value, which is as if it were left out.
func orNull(types ...string) []string { return append(types, "null") }
