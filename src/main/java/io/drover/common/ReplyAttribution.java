package io.drover.common;

/**
 * The model and provider that wrote a reply.
 *
 * @param droppedFields the request's fields that did not reach the provider, joined by commas; empty if all did
 */
public record ReplyAttribution(String model, String provider, String droppedFields) {}
