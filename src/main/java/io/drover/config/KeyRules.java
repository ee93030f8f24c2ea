package io.drover.config;

/** The forms of a key's fields, which {@link KeyValidator} enforces. Each message follows a field's name. */
public final class KeyRules {

    /** These characters would split a secret that is joined to others, or could not be sent in a header. */
    public static final String SECRET_PATTERN = "[!-~&&[^,\"']]+";

    public static final String SECRET_MESSAGE = "must be ASCII with no space, comma or quote";

    public static final String SHA256_PATTERN = "\\p{XDigit}{64}";
    static final String SHA256_MESSAGE = "must be the 64 hexadecimal digits of the secret's SHA-256";

    public static final String TAKEN_SECRET_MESSAGE =
            "is the same as another key's, or the admin key; give each its own";

    public static final String ROLE_MESSAGE = "must be admin or viewer";

    public static final String OWNER_PATTERN = "(?=.{3,254}$)[^@,<>\\p{Z}\\p{C}]+@[^@,<>\\p{Z}\\p{C}]+";
    static final String OWNER_MESSAGE = "must be one e-mail address";

    public static final int MAX_TAGS = 10;
    static final String TAGS_MESSAGE = "must be a list of at most " + MAX_TAGS + " labels";
    public static final String TAG_PATTERN = "[^,\\p{Cc}\\p{Cs}]{1,64}";
    static final String TAG_MESSAGE = "must be one line of 1 to 64 characters, with no comma";

    private KeyRules() {}
}
