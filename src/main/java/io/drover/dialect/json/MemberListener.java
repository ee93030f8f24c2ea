package io.drover.dialect.json;

/** Follows a {@link JsonCursor} through the objects that its visitors walk. The outermost object has depth 1. */
public interface MemberListener {

    /** Returns whether {@link #onValue} is wanted for this member. Finding a value's bytes is not free. */
    boolean onMember(String name, int depth);

    /** Gives the bytes of the last member's value, unless a visitor has walked into that value. */
    void onValue(String name, int depth, int from, int to);

    void onObjectEnd(int depth);
}
