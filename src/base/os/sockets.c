#include "base/os/sockets.h"

#include "base/error.h"
#include "base/os/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <ifaddrs.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/random.h>
#include <unistd.h>

enum { CONNECT_MILLISECONDS = 5000, MOST_SILENT = 16, MOST_UNSENT = 64 << 10 };

// A vanished peer is noticed after this many seconds of silence, and as many probes.
enum { PROBE_SECONDS = 5, PROBES = 6 };

typedef struct addrinfo addrinfo;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(addrinfo, freeaddrinfo)

static const char *port_of(const char *address) {
    const char *colon = strrchr(address, ':');
    return colon ? colon + 1 : address;
}

static char *host_of(const char *address) {
    const char *port = port_of(address);
    if (port == address)
        return sp_copy_text("127.0.0.1");
    const size_t length = (size_t)(port - 1 - address);
    const bool bracketed = address[0] == '[' && port[-2] == ']';
    return bracketed ? g_strndup(address + 1, length - 2) : g_strndup(address, length);
}

bool sp_address_is_valid(const char *address) {
    SP_AUTOFREE char *host = host_of(address);
    return *host && (address[0] == '[' || !strchr(host, ':')) &&
           g_ascii_string_to_unsigned(port_of(address), 10, 0, G_MAXUINT16, NULL, NULL);
}

static addrinfo *resolve(const char *address, char **error) {
    SP_AUTOFREE char *host = host_of(address);
    const addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    addrinfo *found = NULL;
    const int fault = getaddrinfo(host, port_of(address), &hints, &found);
    if (fault)
        sp_fail(error, "cannot find the host '%s': %s", host, gai_strerror(fault));
    return found;
}

static void set_option(int descriptor, int level, int option, int value) {
    setsockopt(descriptor, level, option, &value, sizeof value);
}

// An update of the playhead goes out at once, and does not queue behind megabytes of the trace.
static int prepare(int descriptor) {
    if (descriptor < 0)
        return -1;
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    fcntl(descriptor, F_SETFL, O_NONBLOCK);
    set_option(descriptor, IPPROTO_TCP, TCP_NODELAY, true);
    set_option(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, MOST_UNSENT);
    set_option(descriptor, SOL_SOCKET, SO_KEEPALIVE, true);
    set_option(descriptor, IPPROTO_TCP, TCP_KEEPIDLE, PROBE_SECONDS);
    set_option(descriptor, IPPROTO_TCP, TCP_KEEPINTVL, PROBE_SECONDS);
    set_option(descriptor, IPPROTO_TCP, TCP_KEEPCNT, PROBES);
    return descriptor;
}

// Returns 0, or the errno that stopped the attempt.
typedef int socket_opener(int descriptor, const addrinfo *endpoint, int cancel);

static int listen_at(int descriptor, const addrinfo *endpoint, SP_UNUSED int cancel) {
    set_option(descriptor, SOL_SOCKET, SO_REUSEADDR, true);
    const bool done = bind(descriptor, endpoint->ai_addr, endpoint->ai_addrlen) == 0 &&
                      listen(descriptor, SOMAXCONN) == 0;
    return done ? 0 : errno;
}

static int connect_to(int descriptor, const addrinfo *endpoint, int cancel) {
    if (connect(descriptor, endpoint->ai_addr, endpoint->ai_addrlen) != 0 && errno != EINPROGRESS)
        return errno;
    struct pollfd waits[] = {{.fd = descriptor, .events = POLLOUT},
                             {.fd = cancel, .events = POLLIN}};
    poll(waits, SP_COUNT_OF(waits), CONNECT_MILLISECONDS);
    int fault = ETIMEDOUT;
    if (waits[0].revents)
        getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &fault, &(socklen_t){sizeof fault});
    return fault;
}

static int open_socket(const char *address, socket_opener *attempt, int cancel, char **error) {
    g_autoptr(addrinfo) endpoints = resolve(address, error);
    int fault = 0;
    for (const addrinfo *endpoint = endpoints; endpoint; endpoint = endpoint->ai_next) {
        int descriptor = prepare(socket(endpoint->ai_family, SOCK_STREAM, 0));
        fault = descriptor < 0 ? errno : attempt(descriptor, endpoint, cancel);
        if (fault == 0)
            return descriptor;
        sp_close(&descriptor);
    }
    if (endpoints)
        sp_fail(error, "%s", g_strerror(fault));
    return -1;
}

int sp_socket_listen(const char *address, char **error) {
    SP_AUTOFREE char *reason = NULL;
    const int listener = open_socket(address, listen_at, -1, &reason);
    if (listener < 0)
        sp_fail(error, "cannot listen on %s: %s", address, reason);
    return listener;
}

int sp_socket_accept(int listener) {
    return prepare(accept(listener, NULL, NULL));
}

int sp_socket_connect(const char *address, int cancel, char **error) {
    return open_socket(address, connect_to, cancel, error);
}

static void replace_wait(struct pollfd *wait, int descriptor) {
    sp_close(&wait->fd);
    *wait = (struct pollfd){.fd = descriptor, .events = POLLIN};
}

// Takes a connection out of the poll set if it has sent a byte, and closes it if it ended silently.
static int take_if_sending(struct pollfd *wait) {
    const int descriptor = wait->fd;
    const ssize_t length = recv(descriptor, &(char){0}, 1, MSG_PEEK);
    if (length > 0)
        wait->fd = -1;
    else if (length == 0 || !sp_is_busy())
        replace_wait(wait, -1);
    return length > 0 ? descriptor : -1;
}

int sp_socket_await_sender(int listener, int cancel) {
    enum { CANCEL = MOST_SILENT, LISTENER, WAITS };
    struct pollfd waits[WAITS];
    for (int i = 0; i < WAITS; i++)
        waits[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    waits[CANCEL].fd = cancel;
    waits[LISTENER].fd = listener;
    int sender = -1;
    for (unsigned accepted = 0; sender < 0 && !waits[CANCEL].revents;) {
        if (waits[LISTENER].revents)
            replace_wait(&waits[accepted++ % MOST_SILENT], sp_socket_accept(listener));
        poll(waits, WAITS, -1);
        for (int i = 0; i < MOST_SILENT && sender < 0; i++)
            sender = waits[i].revents ? take_if_sending(&waits[i]) : -1;
    }
    for (int i = 0; i < MOST_SILENT; i++)
        replace_wait(&waits[i], -1);
    return sender;
}

typedef union socket_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} socket_address;

static socket_address local_address(int descriptor) {
    socket_address endpoint = {0};
    getsockname(descriptor, &endpoint.any, &(socklen_t){sizeof endpoint});
    return endpoint;
}

static char *text_of(const socket_address *endpoint) {
    char host[128] = "";
    char port[8] = "";
    getnameinfo(&endpoint->any, sizeof *endpoint, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    return sp_format(strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
}

static bool is_loopback(const socket_address *endpoint) {
    return endpoint->any.sa_family == AF_INET
               ? ntohl(endpoint->v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET
               : IN6_IS_ADDR_LOOPBACK(&endpoint->v6.sin6_addr);
}

static bool is_every_interface(const socket_address *endpoint) {
    return endpoint->any.sa_family == AF_INET ? endpoint->v4.sin_addr.s_addr == INADDR_ANY
                                              : IN6_IS_ADDR_UNSPECIFIED(&endpoint->v6.sin6_addr);
}

char *sp_socket_address(int descriptor) {
    const socket_address endpoint = local_address(descriptor);
    return text_of(&endpoint);
}

bool sp_socket_is_loopback(int descriptor) {
    const socket_address endpoint = local_address(descriptor);
    return is_loopback(&endpoint);
}

// Sets an endpoint's host to an interface's, and says whether other machines can reach that host.
static bool take_host(socket_address *endpoint, const struct sockaddr *address) {
    if (!address || address->sa_family != endpoint->any.sa_family)
        return false;
    if (address->sa_family == AF_INET)
        endpoint->v4.sin_addr = ((const struct sockaddr_in *)address)->sin_addr;
    else
        endpoint->v6.sin6_addr = ((const struct sockaddr_in6 *)address)->sin6_addr;
    return !is_loopback(endpoint) &&
           (address->sa_family == AF_INET || !IN6_IS_ADDR_LINKLOCAL(&endpoint->v6.sin6_addr));
}

char **sp_socket_public_addresses(int descriptor) {
    socket_address endpoint = local_address(descriptor);
    sp_text_list found = {0};
    struct ifaddrs *interfaces = NULL;
    if (is_every_interface(&endpoint) && getifaddrs(&interfaces) == 0) {
        for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next)
            if (take_host(&endpoint, each->ifa_addr))
                *sp_push(&found) = text_of(&endpoint);
        freeifaddrs(interfaces);
    }
    if (found.count == 0)
        *sp_push(&found) = sp_socket_address(descriptor);
    return sp_text_list_terminate(&found);
}

bool sp_fill_with_secret(void *bytes, size_t length) {
    return getentropy(bytes, length) == 0;
}

ptrdiff_t sp_socket_send(int descriptor, const void *bytes, size_t length) {
    return send(descriptor, bytes, length, MSG_NOSIGNAL);
}
