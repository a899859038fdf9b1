package result

import (
	"encoding/json"
	"strconv"

	"github.com/tandem-fs/tandem/internal/job/search"
)

// Patience counts the steps that may fail to improve. Its 0 is a real limit, so a search
// that has none is null in JSON. A file that holds the number search.Endless reads the same.
type Patience int

// String returns the number, or "none".
func (p Patience) String() string {
	if p == search.Endless {
		return "none"
	}
	return strconv.Itoa(int(p))
}

// MarshalJSON writes the number, or null.
func (p Patience) MarshalJSON() ([]byte, error) {
	if p == search.Endless {
		return []byte("null"), nil
	}
	return json.Marshal(int(p))
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (p *Patience) UnmarshalJSON(text []byte) error {
	*p = search.Endless // which null leaves as it is
	return json.Unmarshal(text, (*int)(p))
}
