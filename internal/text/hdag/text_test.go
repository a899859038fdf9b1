package hdag

import (
	_ "embed"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/text/annotation"
)

// sentence reads tokens written as "form head entity chunk".
func sentence(tokens ...string) annotation.Document {
	var s annotation.Sentence
	for _, text := range tokens {
		token := annotation.Token{Relation: "dep"}
		_, _ = fmt.Sscan(text, &token.Form, &token.Head, &token.Entity, &token.Chunk)
		s.Tokens = append(s.Tokens, token)
	}
	return annotation.Document{Sentences: []annotation.Sentence{s}}
}

// spell writes each node as its attributes, what is inside it and what links to it.
func spell(t *Text) string {
	var nodes []string
	for p, node := range t.Graph {
		text := strings.Join(slices.Concat(t.Layers[Words][p], t.Layers[Entities][p], t.Layers[Chunks][p]), "+")
		if len(node.Inside) > 0 {
			text += fmt.Sprint(node.Inside)
		}
		for _, s := range node.From {
			text += fmt.Sprint("<", s)
		}
		nodes = append(nodes, text)
	}
	return strings.Join(nodes, " ")
}

func TestNewText(t *testing.T) {
	question := sentence("Who 3", "first 3", "saw 0", "old 5 O B-NP", "Rome 3 B-GPE I-NP")
	for _, c := range []struct {
		doc         annotation.Document
		links, want string
	}{
		{question, Order, "who first<0 saw<1 old rome GPE[4]<3 NP[3 5]<2"},
		{question, Both, "who first<0 saw<1<0 old rome GPE[4]<3 NP[3 5]<2"},
		{question, Dependencies, "saw who<0 first<0 old rome GPE[4]<3 NP[3 5]<0"},
		{sentence("Rome 0 B-GPE B-NP"), Both, "rome GPE+NP[0]"},
		{sentence("a 0 O B-NP", "b 1 B-ORG I-NP", "c 1 I-ORG B-PP", "d 1 O I-PP"), Both,
			"a b c<1 ORG[1 2]<0 d<3 NP+PP[0 3 4]"},
		{sentence("a 0 O B-NP", "b 3 O I-NP", "c 1"), Dependencies, "c a b<1 NP[1 2]<0"},
		{annotation.Plain("Go on. Stop"), Dependencies, "go on<0 .<1 stop"},
	} {
		if got := spell(NewText(c.doc, c.links, nil)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.links, got, c.want)
		}
	}
}

func TestBunsetsuOfCoNLLUBecomeChunks(t *testing.T) {
	entries, err := annotation.ReadCoNLLU(strings.NewReader(strings.ReplaceAll(`1 猫 猫 NOUN 名詞-普通名詞-一般 _ 5 nsubj _ BunsetuBILabel=B|BunsetuPositionType=SEM_HEAD
2 が が ADP 助詞-格助詞 _ 1 case _ BunsetuBILabel=I
3 魚 魚 NOUN 名詞-普通名詞-一般 _ 5 obj _ BunsetuBILabel=B
4 を を ADP 助詞-格助詞 _ 3 case _ BunsetuBILabel=I
5 食べ 食べる VERB 動詞-一般 _ 0 root _ BunsetuBILabel=B
`, " ", "\t")), "f")
	if err != nil {
		t.Fatal(err)
	}
	text := NewText(entries[0].Document, Dependencies, nil)
	if got, want := spell(text), "食べる BUNSETSU[0] 猫 が<2 BUNSETSU[2 3]<1 魚 を<5 BUNSETSU[5 6]<1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := fmt.Sprint(text.Layers[Tags][2], text.Layers[Senses][2]); got != "[名詞] [普通名詞-一般]" {
		t.Errorf("a noun's tag and sense are %s", got)
	}
}

//go:embed testdata/layer-1.bin
var stored string

func TestLayers(t *testing.T) {
	text := NewText(sentence("to 0 O B-PP", "Rome 1 O I-PP"), Both, nil)
	length := func(a []byte) int32 { return int32(len(a)) }
	if got := EncodeLayer(text.Graph, text.Layers[Words]); string(got) != stored {
		t.Errorf("the format has changed to %q", got)
	}
	g, _ := Graph(nil).WithLayer([]byte(stored), length)
	g, err := g.WithLayer(EncodeLayer(text.Graph, text.Layers[Chunks]), length)
	want := Graph{{nil, nil, []int32{2}}, {nil, []int32{0}, []int32{4}}, {[]int32{0, 1}, nil, []int32{2}}}
	if err != nil || !reflect.DeepEqual(g, want) {
		t.Errorf("got %v, %v", g, err)
	}
	long := NewText(annotation.Plain(strings.Repeat("a ", MaxNodes+1)), Both, nil)
	for want, layer := range map[string]string{
		"format 2":  "\x02" + stored[1:],
		"damaged":   stored[:9],
		"is damage": "\x01\x01\x00\x01\x00\x00", // a node linked to itself
		"601 words": string(EncodeLayer(long.Graph, long.Layers[Words])),
	} {
		if _, err := Graph(nil).WithLayer([]byte(layer), length); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
