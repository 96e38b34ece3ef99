// The opening of a cutting in the ground plane, which goes to the stencil alone.
in float height;

void main() {
    if (height >= 0.0)
        discard;
}
