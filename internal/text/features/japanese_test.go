package features

import (
	"fmt"
	"testing"
)

func TestJapanese(t *testing.T) {
	doc := japanese("夏目漱石が東京で書いた小説は何？ 3冊ある")
	if len(doc.Sentences) != 2 {
		t.Fatalf("got %d sentences", len(doc.Sentences))
	}
	s := &doc.Sentences[0]
	got := fmt.Sprint(s.Tokens[5].Lemma, s.Entities(), s.Chunks(), doc.Sentences[1].Entities())
	want := "書く[{PERSON 0 2} {LOCATION 3 4}] [{NP 0 3} {NP 3 5} {VP 5 7} {NP 7 9} {NP 9 10}] [{NUMBER 0 2}]"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
