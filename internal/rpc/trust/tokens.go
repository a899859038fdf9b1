package trust

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
)

// tokenForm is a bearer token of RFC 6750 that is long enough not to be guessed.
var tokenForm = regexp.MustCompile(`^[\w.~+/-]{16,}=*$`)

// CheckToken refuses what cannot be a token, without repeating it.
func CheckToken(token string) error {
	if !tokenForm.MatchString(token) {
		return errors.New("a token is one word of at least 16 letters, digits and -._~+/")
	}
	return nil
}

// ReadTokens returns the tokens of a file, at least one. Each has its own line, and "#" starts a comment.
func ReadTokens(file string) ([]string, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var tokens []string
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		token, _, _ := strings.Cut(line, "#")
		token = strings.TrimSpace(token)
		if token == "" {
			continue
		}
		if err := CheckToken(token); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
		tokens = append(tokens, token)
	}
	if tokens == nil {
		return nil, fmt.Errorf("%s holds no token: write one on each line", file)
	}
	return tokens, nil
}

// Tokens admits researchers. It holds digests, so neither its timing nor its printing tells a token.
// A nil Tokens admits nobody.
type Tokens map[[sha256.Size]byte]bool

// LoadTokens admits the tokens of a file.
func LoadTokens(file string) (Tokens, error) {
	list, err := ReadTokens(file)
	tokens := Tokens{}
	for _, token := range list {
		tokens[sha256.Sum256([]byte(token))] = true
	}
	return tokens, err
}

// Admits reports whether token is one of them.
func (t Tokens) Admits(token string) bool { return t[sha256.Sum256([]byte(token))] }
