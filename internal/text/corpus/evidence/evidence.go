// Package evidence is the format of the cells that tandem collect writes and features read.
package evidence

import (
	"encoding/json"
	"fmt"
	"time"
)

const (
	// Version is the version of both kinds of cell.
	Version = 1
	// MaxHits is how many hits are kept of a search.
	MaxHits = 10
)

// A Search is what the web had for one question. A failed search leaves its cell empty.
type Search struct {
	Version int    `json:"version"`
	Query   string `json:"query"`
	Hits    []Hit  `json:"hits"`
	// Partial says that there may be more hits than these, since an engine did not answer.
	Partial bool `json:"partial,omitempty"`
}

// A Hit is one result of a search.
type Hit struct {
	Title   string `json:"title"`
	Snippet string `json:"snippet"`
	URL     string `json:"url"`
}

// An Archive holds the history of each hit of a search, in order. That of a partial search ends in one
// more, which is nil and stands for the hits that are not known.
type Archive struct {
	Version int       `json:"version"`
	Hits    []History `json:"hits"`
}

// A History counts a page's captures by day, such as "2016-08-02". It is nil if the lookup failed.
type History map[string]int

// ParseSearch reads a cell of hits.
func ParseSearch(cell []byte) (search Search, err error) {
	err = parse(cell, &search)
	for i, hit := range search.Hits {
		if hit.URL == "" && err == nil {
			err = fmt.Errorf("hit %d has no url; name the column of hits that tandem collect wrote", i+1)
		}
	}
	return search, err
}

// ParseArchive reads a cell of captures.
func ParseArchive(cell []byte) (archive Archive, err error) {
	if err := parse(cell, &archive); err != nil {
		return archive, err
	}
	for i, history := range archive.Hits {
		for day, count := range history {
			if _, err := time.Parse(time.DateOnly, day); err != nil || count < 1 {
				return archive, fmt.Errorf(`the captures of hit %d are not counts by day, as in {"2016-08-02": 3}`, i+1)
			}
		}
	}
	return archive, nil
}

func parse(cell []byte, into any) error {
	var head struct {
		Version int
		Hits    []json.RawMessage
	}
	err := json.Unmarshal(cell, &head)
	if head.Version != 0 && head.Version != Version {
		return fmt.Errorf("this is evidence of version %d, and this Tandem reads version %d; collect it again",
			head.Version, Version)
	}
	if err != nil || head.Version == 0 || head.Hits == nil || json.Unmarshal(cell, into) != nil {
		return fmt.Errorf(`this is not what tandem collect writes there, which is {"version": %d, "hits": […]}; `+
			`check the column's name`, Version)
	}
	return nil
}
