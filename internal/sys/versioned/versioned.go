// Package versioned refuses what another release has stored in a format that this one does not know.
package versioned

import (
	"encoding/json"
	"fmt"
)

// Check returns an error that names both versions, unless found is the known one or an earlier one.
// Every release reads what earlier ones have stored.
func Check(found, known int) error {
	if 1 <= found && found <= known {
		return nil
	}
	return fmt.Errorf("it has format %d and this Tandem reads format %d: use the release that wrote it, or a later one",
		found, known)
}

// Decode returns a JSON object whose "format" passes Check. It reads that key first, since
// another version need not fit T, and its number explains more than the mismatch would.
func Decode[T any](text []byte, known int) (*T, error) {
	var version struct{ Format int }
	if err := json.Unmarshal(text, &version); err != nil {
		return nil, err
	}
	if err := Check(version.Format, known); err != nil {
		return nil, err
	}
	value := new(T)
	if err := json.Unmarshal(text, value); err != nil {
		return nil, err
	}
	return value, nil
}
