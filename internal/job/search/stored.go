package search

import (
	"encoding/json"
	"fmt"
	"reflect"
)

// Stored wraps a search so that it keeps its kind through JSON.
type Stored struct{ Search }

type envelope[State any] struct {
	Kind  string `json:"kind"`
	State State  `json:"state"`
}

// MarshalJSON implements json.Marshaler.
func (s Stored) MarshalJSON() ([]byte, error) {
	return json.Marshal(envelope[Search]{s.kind(), s.Search})
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *Stored) UnmarshalJSON(data []byte) error {
	var e envelope[json.RawMessage]
	if err := json.Unmarshal(data, &e); err != nil {
		return err
	}
	state, known := typeOfKind(e.Kind)
	if !known {
		return fmt.Errorf("unknown kind of search %q: a newer Tandem wrote it", e.Kind)
	}
	decoded := reflect.New(state)
	err := json.Unmarshal(e.State, decoded.Interface())
	s.Search = decoded.Elem().Interface().(Search)
	return err
}

func typeOfKind(kind string) (reflect.Type, bool) {
	states := []Search{Trials{}, Summary{}, Scored{}, Budgeted{}, Priced{}, Nested{}, Plateau{}, Guided{}}
	for _, s := range strategies {
		states = append(states, s.State)
	}
	for _, state := range states {
		if state.kind() == kind {
			return reflect.TypeOf(state), true
		}
	}
	return nil, false
}
