package io.drover.dialect.scan;

import io.drover.dialect.json.JsonCursor;

/**
 * Decides whether one item of a Responses input stands for a stored item. A member that is given twice counts in whichever way
 * makes the item a reference, because servers differ in which one they read.
 */
public final class ItemReferenceDetector {
    private boolean hasId;
    private boolean isTypedAsReference;
    private boolean isReasoning;
    private boolean isUntyped;
    private boolean hasType;
    private boolean hasRole;
    private boolean lacksRole;
    private boolean hasState;
    private boolean lacksState;

    /** Looks at one of the item's own members, without moving the cursor. */
    public void onMember(String name, JsonCursor json) {
        switch (name) {
            case "id" -> hasId = true;
            case "type" -> {
                String type = json.text();
                hasType = true;
                isUntyped |= type.isEmpty();
                isTypedAsReference |= type.equals("item_reference");
                isReasoning |= type.equals("reasoning");
            }
            case "role" -> {
                hasRole = true;
                lacksRole |= json.textPrefix(1).isEmpty();
            }
            case "encrypted_content" -> {
                hasState = true;
                lacksState |= json.textPrefix(1).isEmpty();
            }
            default -> {}
        }
    }

    public boolean isReference() {
        boolean isBareId = (!hasType || isUntyped) && (!hasRole || lacksRole);
        return isTypedAsReference || (hasId && (isBareId || isReasoningWithoutState()));
    }

    /** A provider looks up the state of such an item by its id, but a call can do without it. */
    public boolean isReasoningWithoutState() {
        return isReasoning && (!hasState || lacksState);
    }
}
