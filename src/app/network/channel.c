#include "app/network/channel.h"

#include "base/error.h"
#include "base/os/descriptors.h"
#include "base/os/sockets.h"

#include <errno.h>
#include <glib.h>

static const double longest_silence = 10; // followers ping far more often
static const char garbled[] = "what it sends is not siteplay's protocol";

sp_channel sp_channel_open(int descriptor) {
    sp_channel channel = {descriptor, g_string_new(NULL), g_string_new(NULL), sp_network_clock(),
                          false};
    sp_channel_queue(&channel, (sp_message){SP_MESSAGE_HELLO, .version = SP_PROTOCOL_VERSION});
    return channel;
}

void sp_channel_close(sp_channel *channel) {
    sp_close(&channel->descriptor);
    g_string_free(channel->unread, TRUE);
    g_string_free(channel->unsent, TRUE);
}

void sp_channel_queue(sp_channel *channel, sp_message message) {
    sp_message_encode(message, channel->unsent);
}

GPollFD sp_channel_wait(const sp_channel *channel) {
    return (GPollFD){.fd = channel->descriptor,
                     .events = G_IO_IN | (channel->unsent->len > 0 ? G_IO_OUT : 0)};
}

static bool forgive_if_busy(char **error) {
    return sp_is_busy() || sp_fail(error, "%s", g_strerror(errno));
}

bool sp_channel_send(sp_channel *channel, char **error) {
    if (channel->unsent->len == 0)
        return true;
    const gssize sent =
        sp_socket_send(channel->descriptor, channel->unsent->str, channel->unsent->len);
    if (sent < 0)
        return forgive_if_busy(error);
    g_string_erase(channel->unsent, 0, sent);
    return true;
}

static bool read_more(sp_channel *channel, char **error) {
    char bytes[SP_LONGEST_MESSAGE];
    const gssize length = sp_read_some(channel->descriptor, bytes, sizeof bytes);
    if (length < 0)
        return forgive_if_busy(error);
    g_string_append_len(channel->unread, bytes, length);
    return length > 0 || sp_fail(error, "it closed the connection");
}

static bool greet(sp_channel *channel, const sp_message *message, char **error) {
    if (message->kind != SP_MESSAGE_HELLO)
        return sp_fail(error, "%s", garbled);
    channel->greeted = message->version == SP_PROTOCOL_VERSION;
    return channel->greeted ||
           sp_fail(error, "it speaks version %d of the protocol, and this siteplay speaks %d",
                   (int)message->version, SP_PROTOCOL_VERSION);
}

bool sp_channel_receive(sp_channel *channel, sp_message_handler *handler, void *context,
                        char **error) {
    if (!read_more(channel, error))
        return false;
    sp_slice rest = {channel->unread->str, channel->unread->len};
    sp_message message;
    for (sp_decoding got; (got = sp_message_decode(&rest, &message)) != SP_INCOMPLETE;) {
        channel->heard = sp_network_clock();
        if (got == SP_GARBLED || (channel->greeted && !handler(&message, context)))
            return sp_fail(error, "%s", garbled);
        if (!channel->greeted && !greet(channel, &message, error))
            return false;
    }
    g_string_erase(channel->unread, 0, rest.text - channel->unread->str);
    return sp_network_clock() - channel->heard < longest_silence ||
           sp_fail(error, "it has been silent for %g seconds", longest_silence);
}
