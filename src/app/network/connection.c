#include "app/network/connection.h"

#include "base/error.h"
#include "base/os/descriptors.h"
#include "base/os/sockets.h"

#include <errno.h>

static const double longest_silence = 10; // followers ping far more often
static const char malformed[] = "what it sends is not siteplay's protocol";

sp_connection sp_connection_open(int descriptor) {
    sp_connection connection = {descriptor, g_string_new(NULL), g_string_new(NULL),
                                sp_wall_seconds(), false};
    sp_connection_queue(&connection,
                        (sp_message){SP_MESSAGE_HELLO, .version = SP_PROTOCOL_VERSION});
    return connection;
}

void sp_connection_close(sp_connection *connection) {
    sp_close(&connection->descriptor);
    g_string_free(connection->unread, TRUE);
    g_string_free(connection->unsent, TRUE);
}

void sp_connection_queue(sp_connection *connection, sp_message message) {
    sp_message_encode(message, connection->unsent);
}

GPollFD sp_connection_wait(const sp_connection *connection) {
    return (GPollFD){.fd = connection->descriptor,
                     .events = G_IO_IN | (connection->unsent->len > 0 ? G_IO_OUT : 0)};
}

static bool fail_unless_busy(char **error) {
    return sp_is_busy() || sp_fail(error, "%s", g_strerror(errno));
}

bool sp_connection_send(sp_connection *connection, char **error) {
    if (connection->unsent->len == 0)
        return true;
    const gssize sent =
        sp_socket_send(connection->descriptor, connection->unsent->str, connection->unsent->len);
    if (sent < 0)
        return fail_unless_busy(error);
    g_string_erase(connection->unsent, 0, sent);
    return true;
}

static bool read_more(sp_connection *connection, char **error) {
    char bytes[SP_LONGEST_MESSAGE];
    const gssize length = sp_read_some(connection->descriptor, bytes, sizeof bytes);
    if (length < 0)
        return fail_unless_busy(error);
    g_string_append_len(connection->unread, bytes, length);
    return length > 0 || sp_fail(error, "it closed the connection");
}

static bool accept_hello(sp_connection *connection, const sp_message *message, char **error) {
    if (message->kind != SP_MESSAGE_HELLO)
        return sp_fail(error, "%s", malformed);
    connection->has_hello = message->version == SP_PROTOCOL_VERSION;
    return connection->has_hello ||
           sp_fail(error, "it speaks version %d of the protocol, and this siteplay speaks %d",
                   (int)message->version, SP_PROTOCOL_VERSION);
}

bool sp_connection_receive(sp_connection *connection, sp_message_handler *handler, void *context,
                           char **error) {
    if (!read_more(connection, error))
        return false;
    sp_slice rest = {connection->unread->str, connection->unread->len};
    sp_message message;
    for (sp_decoding got; (got = sp_message_decode(&rest, &message)) != SP_INCOMPLETE;) {
        connection->last_received = sp_wall_seconds();
        if (got == SP_MALFORMED || (connection->has_hello && !handler(&message, context)))
            return sp_fail(error, "%s", malformed);
        if (!connection->has_hello && !accept_hello(connection, &message, error))
            return false;
    }
    g_string_erase(connection->unread, 0, rest.text - connection->unread->str);
    return sp_wall_seconds() - connection->last_received < longest_silence ||
           sp_fail(error, "it has been silent for %g seconds", longest_silence);
}
