/* The input is $height rows of $width pixels, from the top left; 0 is paper and 255 is ink.
 * The ink's longer side is $extent pixels, and $centre is in the middle. */
