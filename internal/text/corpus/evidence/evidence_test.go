package evidence

import (
	_ "embed"
	"reflect"
	"strings"
	"testing"
)

var (
	//go:embed testdata/search.v1.json
	searchV1 []byte
	//go:embed testdata/archive.v1.json
	archiveV1 []byte
)

func TestVersion1IsRead(t *testing.T) {
	search, err := ParseSearch(searchV1)
	hit := Hit{"Roasting times", "Allow 40 minutes a kilogram.", "https://example.org/turkey"}
	if err != nil || !reflect.DeepEqual(search, Search{1, "roast turkey time", []Hit{hit}, false}) {
		t.Errorf("got %+v, %v", search, err)
	}
	archive, err := ParseArchive(archiveV1)
	if err != nil || !reflect.DeepEqual(archive, Archive{1, []History{{"2016-08-02": 3}, nil, {}}}) {
		t.Errorf("got %+v, %v", archive, err)
	}
}

func TestBadCellsAreRefused(t *testing.T) {
	for cell, want := range map[string]string{
		`{"version":2,"hits":{}}`:                "version 2",
		`{"version":1}`:                          "not what tandem collect writes",
		`[]`:                                     "not what tandem collect writes",
		`{"version":1,"hits":[{"yesterday":1}]}`: "hit 1",
		`{"version":1,"hits":[{"2016-08-02":0}]}`: "hit 1",
	} {
		_, asSearch := ParseSearch([]byte(cell))
		_, asArchive := ParseArchive([]byte(cell))
		for _, err := range []error{asSearch, asArchive} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", cell, err, want)
			}
		}
	}
}
