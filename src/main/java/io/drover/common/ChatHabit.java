package io.drover.common;

/** One way in which a server's Chat dialect differs from the request that most servers accept. */
public enum ChatHabit {
    /** It takes {@code max_completion_tokens}, {@code store} and the role {@code developer}, which many servers refuse. */
    OPENAI_FIELDS,
    /** It obeys {@code max_completion_tokens}, and its reasoning models refuse {@code max_tokens}. */
    COMPLETION_CAP,
    /** It checks schemas, and the length of ids and lists, as OpenAI does. */
    OPENAI_VALIDATION,
    /** Its output formats produce only objects. */
    OBJECT_FORMATS_ONLY,
    /** It refuses {@code strict} on a tool. */
    NO_STRICT_TOOLS,
    /** It takes more than four stop sequences. */
    MANY_STOPS,
    /** It takes no audio and no files. */
    IMAGES_ONLY,

    /** It refuses {@code reasoning_content} and {@code reasoning_details} on a message. */
    NO_REASONING_CONTENT,
    /** It requires {@code reasoning_content} on each assistant message, and takes an empty one. */
    NEEDS_REASONING_CONTENT,
    /** It requires {@code reasoning_content} on each assistant message, and counts an empty one as missing. */
    NEEDS_REASONING_TEXT,

    /** It takes levels of effort, but only {@code thinking.type} turns reasoning off. */
    THINKING_TYPE_FOR_OFF,
    /** It has {@code thinking.type} in place of levels of effort. */
    THINKING_TYPE,
    /** It has {@code enable_thinking} in place of levels of effort. */
    ENABLE_THINKING,

    /** It has Mistral's own forms, such as {@code random_seed}, {@code prefix} and {@code document_url}. */
    MISTRAL_FORMS,
    /** A tool call's id must be nine letters or digits. */
    SHORT_CALL_IDS,
    /** A user message must not follow a tool message. */
    NO_USER_AFTER_TOOL,
    /** It caches only what is marked with {@code cache_control}. */
    CACHE_MARKS
}
