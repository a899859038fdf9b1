package trust

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
)

// Loopback reports whether a host:port can only be this machine, and so needs no credentials.
func Loopback(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// CheckLoopbackHost refuses a request that came under another name than loopback's. A web page
// whose own name has been pointed at loopback would otherwise count as the server's own.
func CheckLoopbackHost(r *http.Request) error {
	if host := (&url.URL{Host: r.Host}).Hostname(); !Loopback(net.JoinHostPort(host, "0")) {
		return fmt.Errorf("without credentials, this server answers only as localhost or 127.0.0.1, and not as %.80q",
			host)
	}
	return nil
}
