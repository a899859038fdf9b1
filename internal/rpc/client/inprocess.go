package client

import (
	"bytes"
	"io"
	"net/http"
)

// A handlerTransport answers a request by calling a handler, with no connection in between.
type handlerTransport struct{ handler http.Handler }

func (t handlerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.WithContext(request.Context())
	if request.Body == nil {
		request.Body = http.NoBody
	}
	defer request.Body.Close()
	r := &recorder{response: http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Request: request}}
	t.handler.ServeHTTP(r, request)
	r.response.Body = io.NopCloser(&r.Buffer)
	return &r.response, nil
}

type recorder struct {
	bytes.Buffer
	response http.Response
}

func (r *recorder) Header() http.Header    { return r.response.Header }
func (r *recorder) WriteHeader(status int) { r.response.StatusCode = status }
func (r *recorder) Flush()                 {}
