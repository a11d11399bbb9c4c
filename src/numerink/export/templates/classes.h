#define ${NAME}_CLASSES $outputs

/* Fills in a score for each class, and returns the first class with the highest.
 * For probabilities, multiply the scores by $score_unit and take their softmax. */
int ${name}_predict(const uint8_t input[${NAME}_INPUTS], int32_t scores[${NAME}_CLASSES]);

/* Each class's name, in UTF-8. */
extern const char *const ${name}_labels[${NAME}_CLASSES];
